find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(part IN ITEMS benchmark experiment scripts)
  add_test(NAME host_app.${part}
    COMMAND Python3::Interpreter -B -m unittest ${part}_test WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(host_app.${part} PROPERTIES
    ENVIRONMENT "${TANDEM_TEST_ENVIRONMENT};TANDEM_BUILD=${PROJECT_BINARY_DIR};POCL_DEVICES=pthread")
endforeach()
