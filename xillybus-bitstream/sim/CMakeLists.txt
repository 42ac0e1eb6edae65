pkg_check_modules(FUSE REQUIRED IMPORTED_TARGET fuse3)
find_package(CLI11 REQUIRED)
find_program(VERILATOR verilator REQUIRED)

foreach(file IN ITEMS build_model.sh model.hpp)
  configure_file(${file} ${TANDEM_SHARE_DIRECTORY}/sim/${file} COPYONLY)
endforeach()

set(default_model ${TANDEM_MODULE_OUTPUT_DIRECTORY}/default-bitstream.so)
add_custom_command(OUTPUT ${default_model}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${TANDEM_MODULE_OUTPUT_DIRECTORY}
  COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER} CXXFLAGS=-O2
          sh ${CMAKE_CURRENT_SOURCE_DIR}/build_model.sh ${TANDEM_DEFAULT_BITSTREAM} models ${default_model}
  DEPENDS tandem-default-bitstream ${TANDEM_DEFAULT_BITSTREAM}/manifest.xml build_model.sh model.hpp
  COMMENT "Verilating the default bitstream"
  VERBATIM)
add_custom_target(tandem-default-model DEPENDS ${default_model})

add_executable(tandem-sim board.cpp fuse_files.cpp main.cpp pipe_files.cpp server.cpp)
add_dependencies(tandem-sim tandem-default-model)
target_link_libraries(tandem-sim PRIVATE PkgConfig::FUSE CLI11::CLI11 ${CMAKE_DL_LIBS})
target_compile_definitions(tandem-sim PRIVATE
  TANDEM_MODEL_SCRIPT="../share/tandem/sim/build_model.sh"
  TANDEM_DEFAULT_MODEL="../lib/tandem/default-bitstream.so")
# Parsing options is not worth optimising.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

install(TARGETS tandem-sim COMPONENT simulator)
install(FILES build_model.sh model.hpp DESTINATION share/tandem/sim COMPONENT simulator)
install(FILES ${default_model} DESTINATION lib/tandem COMPONENT simulator)
