if(NOT TARGET tandem-compiler)
  return()
endif()

tandem_add_opencl_test(program-tests
  SOURCES
    binaries_test.cpp
    build_test.cpp
    language_test.cpp
    link_test.cpp
    options_test.cpp
    program_test.cpp
  DEVICES "pthread basic")
target_compile_definitions(program-tests PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")

# These start other processes, each with its own settings and cache.
find_package(OpenCL REQUIRED)
add_executable(run-program run_program.cpp)
target_link_libraries(run-program PRIVATE OpenCL::OpenCL)
tandem_add_opencl_test(program-process-tests SOURCES cache_test.cpp process_test.cpp tandem_cc_test.cpp DEVICES basic)
target_compile_definitions(program-process-tests PRIVATE
  RUN_PROGRAM="$<TARGET_FILE:run-program>" TANDEM_CC="$<TARGET_FILE:tandem-cc>"
  TANDEM_LIBRARY="$<TARGET_FILE:tandem>" BASIC_DRIVER="$<TARGET_FILE:tandem-basic>")
add_dependencies(program-process-tests run-program tandem-cc)
