# tandem_add_driver(NAME SOURCE...) makes the target tandem-NAME: the module that POCL_DEVICES calls NAME.
function(tandem_add_driver name)
  add_library(tandem-${name} MODULE ${ARGN})
  target_link_libraries(tandem-${name} PRIVATE tandem Threads::Threads)
  target_link_options(tandem-${name} PRIVATE LINKER:--no-undefined)
  set_target_properties(tandem-${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${TANDEM_MODULE_OUTPUT_DIRECTORY}
    INSTALL_RPATH "$ORIGIN/..")
  install(TARGETS tandem-${name} LIBRARY DESTINATION ${TANDEM_MODULE_INSTALL_DIRECTORY} COMPONENT runtime)
endfunction()

foreach(device IN ITEMS cpu basic pthread xillybus)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${device}/CMakeLists.txt)
    add_subdirectory(${device})
  endif()
endforeach()
