find_program(TANDEM_SYSTEM_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)

function(add_install_test part)
  add_test(NAME install.${part}
    COMMAND ${TANDEM_SYSTEM_PYTHON} -B -m unittest ${part}_test WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment TANDEM_BUILD=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/host_app
    CXX=${CMAKE_CXX_COMPILER} POCL_DEVICES=pthread)
  set_tests_properties(install.${part} PROPERTIES ENVIRONMENT "${TANDEM_TEST_ENVIRONMENT};${environment}" ${ARGN})
endfunction()

add_install_test(packages)
add_install_test(portability)
if(TARGET tandem-cluster)
  add_install_test(cluster)
endif()

# Skipped, and those below with it, where zig is not to be had.
add_test(NAME install.cross COMMAND ${PROJECT_SOURCE_DIR}/scripts/cross xillinux)
set_tests_properties(install.cross PROPERTIES ENVIRONMENT TANDEM_CC=${PROJECT_BINARY_DIR}/bin/tandem-cc
  FIXTURES_SETUP tarball PROCESSORS 2 TIMEOUT 1800 SKIP_RETURN_CODE 69)
foreach(part IN ITEMS board kernels source)
  add_install_test(${part} FIXTURES_REQUIRED tarball SKIP_REGULAR_EXPRESSION "Ran 0 tests.*OK")
endforeach()

add_subdirectory(runner EXCLUDE_FROM_ALL)
