find_program(TANDEM_OPT opt-22 REQUIRED)
find_program(TANDEM_FILECHECK FileCheck-22 REQUIRED)

# Each file names its pipeline in a line "; PASSES: ...", and checks the result with FileCheck.
file(GLOB cases CONFIGURE_DEPENDS *.ll)
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  add_test(NAME passes.${name} COMMAND ${CMAKE_COMMAND}
    -DOPT=${TANDEM_OPT} -DFILECHECK=${TANDEM_FILECHECK} -DPLUGIN=$<TARGET_FILE:tandem-passes> -DCASE=${case}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/run_case.cmake)
endforeach()
