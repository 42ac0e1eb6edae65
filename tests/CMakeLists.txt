find_package(GTest REQUIRED)
include(GoogleTest)

# Tests are quick to run and slow to optimise.
add_compile_options(-O0)

# Selects the platform in this build tree and keeps the user's kernel cache out of the tests.
set(TANDEM_TEST_ENVIRONMENT
  OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/icd POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)

# These can run in CMAKE_CROSSCOMPILING_EMULATOR. scripts/test-arm chooses from them, and builds what it runs.
if(CMAKE_CROSSCOMPILING)
  foreach(suite IN ITEMS support binary runtime programs builtins images spirv)
    add_subdirectory(${suite} EXCLUDE_FROM_ALL)
  endforeach()
  return()
endif()

foreach(suite IN ITEMS
    support binary runtime programs passes kernels builtins images spirv cuda xillybus rtl host_app
    install fuzz
    layers)
  add_subdirectory(${suite})
endforeach()
