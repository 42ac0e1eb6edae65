find_package(LibXml2 REQUIRED)
find_package(ZLIB REQUIRED)

set(schema_file ${PROJECT_SOURCE_DIR}/xillybus-bitstream/shell/manifest.xsd)
set(schema ${CMAKE_CURRENT_BINARY_DIR}/manifest_schema)
add_custom_command(OUTPUT ${schema}.h DEPENDS ${schema_file} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy ${schema_file} ${schema}.bin
  COMMAND ${CMAKE_COMMAND} -DNAME=manifest_schema -DSTEM=${schema} -DGZIP=ON
          -P ${PROJECT_SOURCE_DIR}/cmake/TandemWriteHeader.cmake)

# Apart from the module, so that tests can link it.
add_library(tandem-xillybus-board STATIC
  board.cpp chip_memory.cpp engine_launch.cpp frames.cpp launch.cpp link.cpp manifest.cpp parameters.cpp
  plain_launch.cpp protocol.cpp ranges.cpp shell.cpp shell_launch.cpp transfers.cpp xml.cpp ${schema}.h)
target_include_directories(tandem-xillybus-board PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tandem-xillybus-board PUBLIC tandem-for-drivers LibXml2::LibXml2 ZLIB::ZLIB)

tandem_add_driver(xillybus driver.cpp programs.cpp)
target_link_libraries(tandem-xillybus PRIVATE tandem-xillybus-board)
