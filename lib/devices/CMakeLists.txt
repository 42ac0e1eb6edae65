# What a driver's code compiles and links against.
add_library(tandem-for-drivers INTERFACE)
target_include_directories(tandem-for-drivers INTERFACE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(tandem-for-drivers INTERFACE $<$<BOOL:${TANDEM_COMPILER}>:tandem> Threads::Threads)

# tandem_add_driver(NAME SOURCE...) makes the target tandem-NAME: the module that POCL_DEVICES calls NAME.
# Without the compiler it is part of libtandem.so instead, so that one copy of all shared code is enough.
function(tandem_add_driver name)
  if(NOT TANDEM_COMPILER)
    add_library(tandem-${name} OBJECT ${ARGN})
    target_link_libraries(tandem-${name} PRIVATE tandem-for-drivers)
    target_link_libraries(tandem PRIVATE tandem-${name})
    return()
  endif()
  add_library(tandem-${name} MODULE ${ARGN})
  target_link_libraries(tandem-${name} PRIVATE tandem-for-drivers)
  target_link_options(tandem-${name} PRIVATE LINKER:--no-undefined)
  set_target_properties(tandem-${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${TANDEM_MODULE_OUTPUT_DIRECTORY}
    INSTALL_RPATH "$ORIGIN/..")
  install(TARGETS tandem-${name} LIBRARY DESTINATION ${TANDEM_MODULE_INSTALL_DIRECTORY} COMPONENT runtime)
endfunction()

foreach(device IN ITEMS common cpu basic pthread xillybus)
  add_subdirectory(${device})
endforeach()
if(TANDEM_COMPILER AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_subdirectory(cuda)
endif()
