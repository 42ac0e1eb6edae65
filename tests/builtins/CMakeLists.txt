tandem_add_opencl_test(builtins-test
  SOURCES atomic_test.cpp bits_test.cpp builtin_test.cpp conversion_test.cpp half_reference.cpp half_test.cpp
          integer_test.cpp math_reference.cpp math_test.cpp vector_test.cpp work_group_test.cpp
  DEVICES pthread)

# Processors without F16C get other code for halves.
add_test(NAME builtins-test.sse COMMAND builtins-test --gtest_filter=Half*:Conversions.*:Atomics.Floating*)
set_tests_properties(builtins-test.sse PROPERTIES
  ENVIRONMENT "${TANDEM_TEST_ENVIRONMENT};POCL_DEVICES=pthread;TANDEM_CPU_LEVEL=sse")

# The binary names what its code imports.
add_test(NAME builtins.half-needs-no-library COMMAND sh -c
  "\"$0\" -t x86-64 -t x86-64-v3 -t cortex-a9 \"$1\" -o half.bin && ! grep -aoE '__[a-z_]*(hf2|hfsf2|[fd]2h|h2f)' half.bin"
  $<TARGET_FILE:tandem-cc> ${CMAKE_CURRENT_SOURCE_DIR}/half_operations.cl)
set_tests_properties(builtins.half-needs-no-library PROPERTIES ENVIRONMENT "${TANDEM_TEST_ENVIRONMENT}")
