# share/tandem/shell is what every bitstream folder starts as; share/tandem/default is the default bitstream.
set(TANDEM_SHARE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tandem)
set(TANDEM_DEFAULT_BITSTREAM ${TANDEM_SHARE_DIRECTORY}/default)

file(GLOB_RECURSE shared_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} shell/* plain/*)
foreach(file IN LISTS shared_files)
  configure_file(${file} ${TANDEM_SHARE_DIRECTORY}/${file} COPYONLY)
endforeach()
install(DIRECTORY shell plain DESTINATION share/tandem COMPONENT runtime)

if(NOT TARGET tandem-cc OR CMAKE_CROSSCOMPILING)
  return()
endif()

# tandem_add_bitstream(NAME FOLDER SOURCE) makes the target NAME, which compiles the source into the folder.
function(tandem_add_bitstream name folder source)
  file(GLOB_RECURSE shell_files ${PROJECT_SOURCE_DIR}/xillybus-bitstream/shell/*)
  add_custom_command(OUTPUT ${folder}/manifest.xml
    COMMAND ${CMAKE_COMMAND} -E env POCL_KERNEL_CACHE=0
            --modify LD_LIBRARY_PATH=path_list_prepend:${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
            $<TARGET_FILE:tandem-cc> --target xillybus --sizing estimate ${source} -o ${folder}
    DEPENDS tandem-cc tandem-compiler ${source} ${shell_files}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Compiling ${source} into logic"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${folder}/manifest.xml)
endfunction()

tandem_add_bitstream(tandem-default-bitstream ${TANDEM_DEFAULT_BITSTREAM} default.cl)
install(DIRECTORY ${TANDEM_DEFAULT_BITSTREAM} DESTINATION share/tandem COMPONENT simulator)

option(TANDEM_SIMULATOR "Build tandem-sim" ON)
if(TANDEM_SIMULATOR)
  add_subdirectory(sim)
endif()
