find_package(OpenCL REQUIRED)

add_library(tandem-test-support STATIC opencl_test.cpp)
target_include_directories(tandem-test-support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tandem-test-support PUBLIC GTest::gtest GTest::gtest_main OpenCL::OpenCL)

# tandem_add_opencl_test(NAME SOURCES file... DEVICES driver...) builds the program NAME on the fixture,
# and runs it once per entry of DEVICES, which becomes POCL_DEVICES, as the test NAME.<entry>.
function(tandem_add_opencl_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;DEVICES")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE tandem-test-support)
  foreach(devices IN LISTS test_DEVICES)
    string(REPLACE " " "+" label "${devices}")
    add_test(NAME ${name}.${label} COMMAND ${name})
    set_tests_properties(${name}.${label} PROPERTIES
      ENVIRONMENT "${TANDEM_TEST_ENVIRONMENT};POCL_DEVICES=${devices}" TIMEOUT 600)
  endforeach()
endfunction()
