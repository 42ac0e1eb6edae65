tandem_add_opencl_test(runtime-tests
  SOURCES buffer_test.cpp callback_test.cpp command_buffer_test.cpp device_enqueue_test.cpp event_test.cpp
          extension_test.cpp kernel_test.cpp launch_test.cpp loss_test.cpp mutable_command_test.cpp pipe_test.cpp
          platform_test.cpp process_test.cpp reason_test.cpp shortcut_test.cpp stress_test.cpp surroundings_test.cpp
          svm_test.cpp trace_test.cpp unified_memory_test.cpp
  DEVICES pthread basic)
target_include_directories(runtime-tests SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
target_link_libraries(runtime-tests PRIVATE GTest::gmock ${CMAKE_DL_LIBS})

# Apart, since it replaces operator new.
tandem_add_opencl_test(memory-tests SOURCES memory_test.cpp DEVICES pthread basic)

# Four workers whatever the machine has.
tandem_add_opencl_test(pool-tests SOURCES pool_test.cpp DEVICES pthread)
set_property(TEST pool-tests.pthread APPEND PROPERTY ENVIRONMENT POCL_CPU_MAX_CU_COUNT=4)
add_test(NAME pool-tests.two_sockets COMMAND pool-tests --gtest_filter=*Socket)
set_property(TEST pool-tests.two_sockets PROPERTY ENVIRONMENT ${TANDEM_TEST_ENVIRONMENT}
  POCL_CPU_MAX_CU_COUNT=4 "HWLOC_SYNTHETIC=pack:2 [numa] pu:1")

add_executable(cpu-driver-tests cpu_driver_test.cpp tuning_test.cpp)
target_link_libraries(cpu-driver-tests PRIVATE tandem-cpu-driver GTest::gmock GTest::gtest_main)
add_test(NAME cpu-driver-tests COMMAND cpu-driver-tests)

add_executable(back-ends-tests back_ends_test.cpp)
target_include_directories(back-ends-tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(back-ends-tests PRIVATE tandem GTest::gmock GTest::gtest_main)
add_test(NAME back-ends-tests COMMAND back-ends-tests)
set_tests_properties(back-ends-tests PROPERTIES ENVIRONMENT "${TANDEM_TEST_ENVIRONMENT}" TIMEOUT 120)

# A driver that is built outside the tree, and loaded by an installed Tandem.
set(outside ${CMAKE_CURRENT_BINARY_DIR}/outside)
add_test(NAME example-driver.build
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DWORK=${outside} -DGENERATOR=${CMAKE_GENERATOR}
          -DCOMPILER=${CMAKE_CXX_COMPILER} -DMODULES=${TANDEM_MODULE_INSTALL_DIRECTORY}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/install_and_build_driver.cmake)
set_tests_properties(example-driver.build PROPERTIES FIXTURES_SETUP example-driver)

add_executable(example-driver-tests example_driver_test.cpp)
target_link_libraries(example-driver-tests PRIVATE tandem-test-support)
add_test(NAME example-driver.run COMMAND example-driver-tests)
set(environment
  OCL_ICD_VENDORS=${outside}/prefix/etc/OpenCL/vendors TANDEM_DRIVER_PATH=${outside}/driver
  POCL_CACHE_DIR=${outside}/cache "POCL_DEVICES=example unheard_of cpu example example"
  POCL_EXAMPLE0_PARAMETERS=65536 POCL_EXAMPLE1_PARAMETERS=65536)
set_tests_properties(example-driver.run PROPERTIES
  FIXTURES_REQUIRED example-driver ENVIRONMENT "${environment}" TIMEOUT 120)

# Never built: it gives the linters the example's compile commands.
add_library(example-driver-lint OBJECT EXCLUDE_FROM_ALL
  example_driver/back_end.cpp example_driver/example.cpp example_driver/programs.cpp)
target_link_libraries(example-driver-lint PRIVATE tandem tandem-llvm-headers)
