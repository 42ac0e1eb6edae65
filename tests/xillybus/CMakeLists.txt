if(NOT TARGET tandem-sim)
  return()
endif()

set(share ${PROJECT_BINARY_DIR}/share/tandem)

add_library(xillybus-test-simulator STATIC simulator.cpp)
target_include_directories(xillybus-test-simulator PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(xillybus-test-simulator PRIVATE TANDEM_BUILD="${PROJECT_BINARY_DIR}")

# add_board_test(NAME [SIMULATOR option...] [ENVIRONMENT setting...] COMMAND word...)
# Without SIMULATOR, the command starts simulators by itself.
function(add_board_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SIMULATOR;ENVIRONMENT;COMMAND")
  if(test_SIMULATOR OR "SIMULATOR" IN_LIST test_KEYWORDS_MISSING_VALUES)
    list(PREPEND test_COMMAND tandem-sim ${test_SIMULATOR} --)
  endif()
  add_test(NAME xillybus.${name} COMMAND ${test_COMMAND})
  set_tests_properties(xillybus.${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "${TANDEM_TEST_ENVIRONMENT};POCL_DEVICES=xillybus;${test_ENVIRONMENT}")
endfunction()

foreach(name IN ITEMS transfer traffic fault plain source streams)
  add_executable(xillybus-${name}-test ${name}_test.cpp)
  target_link_libraries(xillybus-${name}-test PRIVATE tandem-test-support xillybus-test-simulator)
  set(${name} $<TARGET_FILE:xillybus-${name}-test>)
endforeach()

tandem_add_bitstream(xillybus-streams-bitstream ${CMAKE_CURRENT_BINARY_DIR}/streams streams.cl)
add_dependencies(xillybus-streams-test xillybus-streams-bitstream)
add_dependencies(xillybus-fault-test xillybus-streams-bitstream)
target_compile_definitions(xillybus-fault-test PRIVATE
  TANDEM_OTHER_BITSTREAM="${CMAKE_CURRENT_BINARY_DIR}/streams")
target_compile_definitions(xillybus-streams-test PRIVATE
  TANDEM_STREAMS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/streams.cl")

add_executable(xillybus-unit-test device_files_test.cpp frames_test.cpp manifest_test.cpp probe_test.cpp ranges_test.cpp)
target_link_libraries(xillybus-unit-test PRIVATE tandem-xillybus-board xillybus-test-simulator GTest::gtest_main)
add_library(xillybus-flush-shim MODULE flush_shim.cpp)
set_target_properties(xillybus-flush-shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(rough --fault stall=0.05 --fault short=0.5 --buffer-bytes 256)
add_board_test(units COMMAND xillybus-unit-test)
add_board_test(transfers SIMULATOR COMMAND ${transfer})
add_board_test(transfers.rough SIMULATOR ${rough} COMMAND ${transfer})
add_board_test(transfers.pipes SIMULATOR --files pipes ${rough} COMMAND ${transfer})
add_board_test(traffic SIMULATOR --boards 2 COMMAND ${traffic} ENVIRONMENT "POCL_DEVICES=xillybus xillybus basic")
add_board_test(faults COMMAND ${fault})
add_board_test(source SIMULATOR COMMAND ${source})
# The default bitstream as version 1 made it. Its files never change.
set(with_version1 --bitstream ${CMAKE_CURRENT_SOURCE_DIR}/stored/version1)
add_board_test(version1.source SIMULATOR ${with_version1} COMMAND ${source})
add_board_test(version1.transfers SIMULATOR ${with_version1} ENVIRONMENT LOGIC_IS_OF_VERSION_1=1 COMMAND ${transfer})
# Engines as version 2 made them, likewise.
add_board_test(version2 SIMULATOR --bitstream ${CMAKE_CURRENT_SOURCE_DIR}/stored/version2 ENVIRONMENT CXXFLAGS=-O0
  COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/stored/version2_test.py)
add_board_test(pipeline SIMULATOR COMMAND $<TARGET_FILE:tandem-pipeline> ENVIRONMENT "POCL_DEVICES=pthread xillybus")

set(with_streams --bitstream ${CMAKE_CURRENT_BINARY_DIR}/streams)
add_board_test(streams SIMULATOR ${with_streams} COMMAND ${streams} ENVIRONMENT "POCL_DEVICES=xillybus basic")
add_board_test(streams.rough SIMULATOR ${with_streams} ${rough} ENVIRONMENT "POCL_DEVICES=xillybus basic"
  COMMAND ${streams} --gtest_filter=*Wherever*)

foreach(files IN ITEMS auto pipes)
  add_board_test(plain.${files} COMMAND ${plain} ENVIRONMENT "POCL_DEVICES=xillybus xillybus"
    SIMULATOR --files ${files} --bitstream ${share}/plain/loopback --bitstream ${share}/plain/doubler)
endforeach()

add_board_test(plain.mixed SIMULATOR ${with_streams} --bitstream ${share}/plain/loopback
  ENVIRONMENT POCL_XILLYBUS0_PARAMETERS=manifest=${CMAKE_CURRENT_SOURCE_DIR}/mixed.xml
  COMMAND ${plain} --gtest_filter=*ByteLoopback*)

# With no autoflush, a request arrives only if the driver flushes it.
add_board_test(flush SIMULATOR --files fuse --autoflush-ms -1
  COMMAND env LD_PRELOAD=$<TARGET_FILE:xillybus-flush-shim> ${transfer} --gtest_filter=*AnyOffset*)
set_tests_properties(xillybus.flush PROPERTIES SKIP_REGULAR_EXPRESSION "cannot mount FUSE")

add_board_test(clinfo SIMULATOR COMMAND clinfo)
set_tests_properties(xillybus.clinfo PROPERTIES
  PASS_REGULAR_EXPRESSION "Device Name +xillybus-simulated" FAIL_REGULAR_EXPRESSION ": error |BUILD_LOG")

add_board_test(absent COMMAND ${transfer} --gtest_filter=*Accelerator
  ENVIRONMENT POCL_XILLYBUS0_PARAMETERS=dir=${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(xillybus.absent PROPERTIES
  PASS_REGULAR_EXPRESSION "tandem: no xillybus device: cannot open [^\n]*xillybus_read_32[^\n]*tandem-sim -- ")

add_board_test(exit-status COMMAND sh -c "\"$0\" -- sh -c 'exit 7' || test $? = 7 && ! \"$0\" -- false"
  $<TARGET_FILE:tandem-sim>)

foreach(bitstream IN ITEMS default plain/loopback plain/doubler)
  cmake_path(GET bitstream FILENAME name)
  add_test(NAME xillybus.lint.${name} WORKING_DIRECTORY ${share}/${bitstream}/rtl
    COMMAND sh -c "verilator --lint-only -Wall --default-language 1364-2005 --top-module tandem_top *.v")
endforeach()

add_test(NAME xillybus.synthesis WORKING_DIRECTORY ${share}/default/rtl
  COMMAND yosys -qq -s ${CMAKE_CURRENT_SOURCE_DIR}/synthesis.ys)
add_test(NAME xillybus.bundle
  COMMAND tclsh ${CMAKE_CURRENT_SOURCE_DIR}/bundle_test.tcl ${share}/default ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME xillybus.benches
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/benches/run.sh ${share}/shell/rtl ${CMAKE_CURRENT_BINARY_DIR}/benches)
