find_library(TANDEM_SHARED_LLVM LLVM-22 REQUIRED)
add_executable(rtl-units-test graph_test.cpp units_test.cpp)
target_link_libraries(rtl-units-test PRIVATE tandem-rtl ${TANDEM_SHARED_LLVM} GTest::gtest GTest::gtest_main)
add_test(NAME rtl.units COMMAND rtl-units-test)

# Debian's own Python, which has Debian's PyOpenCL.
function(add_script_test name)
  add_test(NAME rtl.${name} COMMAND /usr/bin/python3 -B ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(rtl.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${TANDEM_TEST_ENVIRONMENT}"
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endfunction()

add_script_test(generator test_generator.py)
add_script_test(lint test_designs.py LintTest)
add_script_test(synthesis test_designs.py SynthesisTest)
if(TARGET tandem-sim)
  add_script_test(simulation test_designs.py SimulationTest)
  add_script_test(random random_kernels.py --kind pipelines --count 10 --keep ${CMAKE_CURRENT_BINARY_DIR})
  add_script_test(engines test_designs.py EngineTest)
  add_script_test(random-engines random_kernels.py --count 20 --keep ${CMAKE_CURRENT_BINARY_DIR})
endif()
