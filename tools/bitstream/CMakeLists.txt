find_package(fmt REQUIRED)
find_package(LibXml2 REQUIRED)

add_library(tandem-bitstream STATIC bitstream.cpp design.cpp manifest.cpp report.cpp synthesis.cpp top.cpp)
target_include_directories(tandem-bitstream PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(tandem-bitstream PUBLIC tandem-binary PRIVATE tandem fmt::fmt LibXml2::LibXml2)
