find_package(LibXml2 REQUIRED)
find_package(ZLIB REQUIRED)

set(schema_file ${PROJECT_SOURCE_DIR}/xillybus-bitstream/shell/manifest.xsd)
file(READ ${schema_file} schema)
string(REGEX REPLACE ">[ \n]+<" "><" schema "${schema}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schema_file})
configure_file(manifest_schema.inc.in manifest_schema.inc @ONLY)

# Apart from the module, so that tests can link it.
add_library(tandem-xillybus-board STATIC
  board.cpp chip_memory.cpp engine_launch.cpp frames.cpp launch.cpp link.cpp manifest.cpp parameters.cpp
  plain_launch.cpp protocol.cpp ranges.cpp shell.cpp shell_launch.cpp transfers.cpp xml.cpp)
target_include_directories(tandem-xillybus-board PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tandem-xillybus-board PUBLIC tandem-for-drivers LibXml2::LibXml2 ZLIB::ZLIB)

tandem_add_driver(xillybus driver.cpp programs.cpp)
target_link_libraries(tandem-xillybus PRIVATE tandem-xillybus-board)
