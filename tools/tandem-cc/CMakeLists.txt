find_package(CLI11 REQUIRED)

add_executable(tandem-cc
  describe.cpp
  logic_folder.cpp
  main.cpp
  program_binary.cpp
  sources.cpp
)
target_compile_definitions(tandem-cc PRIVATE TANDEM_VERSION="${PROJECT_VERSION}")
target_link_libraries(tandem-cc PRIVATE tandem-bitstream tandem-cpu tandem-binary CLI11::CLI11)
add_dependencies(tandem-cc tandem-compiler)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(tandem-cc PROPERTIES INSTALL_RPATH "$ORIGIN/${to_libraries}")
install(TARGETS tandem-cc RUNTIME COMPONENT compiler)
