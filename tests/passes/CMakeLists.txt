find_program(TANDEM_OPT opt-22 REQUIRED)
find_program(TANDEM_FILECHECK FileCheck-22 REQUIRED)
find_program(TANDEM_SYSTEM_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)

set(run_cases ${TANDEM_SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run_cases.py
  --opt ${TANDEM_OPT} --file-check ${TANDEM_FILECHECK} --plugin $<TARGET_FILE:tandem-passes>)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.ll)
foreach(file IN LISTS files)
  string(REGEX REPLACE "(.*)/(.*)\\.ll" "\\1.\\2" name ${file})
  add_test(NAME passes.${name} COMMAND ${run_cases} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
endforeach()
add_test(NAME passes.each_has_a_case COMMAND ${run_cases})

add_test(NAME passes.plans COMMAND ${TANDEM_SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/plans.py
  --tandem-cc $<TARGET_FILE:tandem-cc>)
