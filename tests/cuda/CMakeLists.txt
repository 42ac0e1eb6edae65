if(NOT TARGET tandem-cuda)
  return()
endif()

add_library(cuda-stand-in SHARED stand_in/interpreter.cpp stand_in/libcuda.cpp)
target_include_directories(cuda-stand-in PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_options(cuda-stand-in PRIVATE -O1)
set_target_properties(cuda-stand-in PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/stand-in)

# These hold on any GPU.
add_library(cuda-driver-cases OBJECT driver_test.cpp)
target_link_libraries(cuda-driver-cases PUBLIC tandem-test-support GTest::gmock)

# The stand-in is linked in, so the driver finds it by its name.
tandem_add_opencl_test(cuda-stand-in-tests SOURCES stand_in_test.cpp DEVICES "cuda pthread")
target_link_libraries(cuda-stand-in-tests PRIVATE cuda-driver-cases cuda-stand-in)
target_compile_definitions(cuda-stand-in-tests PRIVATE TANDEM_CC="$<TARGET_FILE:tandem-cc>")

add_executable(cuda-gpu-tests gpu_test.cpp)
target_link_libraries(cuda-gpu-tests PRIVATE cuda-driver-cases)

# Each is skipped where there is no GPU.
find_program(TANDEM_SYSTEM_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)
function(tandem_add_gpu_test name devices)
  add_test(NAME cuda.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_gpu.sh ${ARGN}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/kernels)
  set_tests_properties(cuda.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200
    ENVIRONMENT "${TANDEM_TEST_ENVIRONMENT};PYOPENCL_NO_CACHE=1;POCL_DEVICES=${devices}")
endfunction()
tandem_add_gpu_test(driver "cuda pthread" $<TARGET_FILE:cuda-gpu-tests>)
tandem_add_gpu_test(benchmark cuda $<TARGET_FILE:tandem-bench> --check)
tandem_add_gpu_test(random cuda ${TANDEM_SYSTEM_PYTHON} -B random_kernels.py 0 100 --largest-sub-group 32)
