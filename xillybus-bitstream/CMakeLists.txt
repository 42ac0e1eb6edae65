# share/tandem/shell is what every bitstream folder starts as; share/tandem/default is the default bitstream.
set(TANDEM_SHARE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tandem)
set(TANDEM_DEFAULT_BITSTREAM ${TANDEM_SHARE_DIRECTORY}/default)

file(GLOB_RECURSE shared_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} shell/* plain/*)
foreach(file IN LISTS shared_files)
  configure_file(${file} ${TANDEM_SHARE_DIRECTORY}/${file} COPYONLY)
endforeach()
install(DIRECTORY shell plain ${TANDEM_DEFAULT_BITSTREAM} DESTINATION share/tandem COMPONENT runtime)

file(GLOB_RECURSE default_files CONFIGURE_DEPENDS default/*)
add_custom_command(OUTPUT ${TANDEM_DEFAULT_BITSTREAM}/manifest.xml
  COMMAND ${CMAKE_COMMAND} -E copy_directory
          ${CMAKE_CURRENT_SOURCE_DIR}/shell ${CMAKE_CURRENT_SOURCE_DIR}/default ${TANDEM_DEFAULT_BITSTREAM}
  DEPENDS ${shared_files} ${default_files}
  VERBATIM)
add_custom_target(tandem-default-bitstream ALL DEPENDS ${TANDEM_DEFAULT_BITSTREAM}/manifest.xml)

option(TANDEM_SIMULATOR "Build tandem-sim" ON)
if(TANDEM_SIMULATOR)
  add_subdirectory(sim)
endif()
