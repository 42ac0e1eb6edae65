add_library(program-test-support STATIC program_test.cpp)
target_link_libraries(program-test-support PUBLIC tandem-test-support)

tandem_add_opencl_test(program-tests
  SOURCES
    binaries_test.cpp
    build_test.cpp
    dialects_test.cpp
    language_test.cpp
    link_test.cpp
    options_test.cpp
  DEVICES "pthread basic")
target_link_libraries(program-tests PRIVATE program-test-support)
target_compile_definitions(program-tests PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")

# These start other processes, each with its own settings and cache.
find_package(OpenCL REQUIRED)
add_executable(run-program faulty_disk.cpp run_program.cpp)
set_target_properties(run-program PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(run-program PRIVATE OpenCL::OpenCL)
tandem_add_opencl_test(program-process-tests
  SOURCES built_ahead_test.cpp cache_test.cpp identity_test.cpp limits_test.cpp process_test.cpp strides_test.cpp
          tandem_cc_test.cpp
  DEVICES basic)
target_compile_definitions(program-process-tests PRIVATE
  RUN_PROGRAM="$<TARGET_FILE:run-program>" TANDEM_CC="$<TARGET_FILE:tandem-cc>" CLANG="${TANDEM_KERNEL_CLANG}"
  TANDEM_LIBRARY="$<TARGET_FILE:tandem>" BASIC_DRIVER="$<TARGET_FILE:tandem-basic>"
  SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
add_dependencies(program-process-tests run-program tandem-cc)
if(TARGET tandem-sim)
  target_compile_definitions(program-process-tests PRIVATE TANDEM_SIM="$<TARGET_FILE:tandem-sim>")
endif()
