# Debian's interpreter is the one that sees its python3-pyopencl.
find_program(TANDEM_SYSTEM_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)

# Each way to generate code gets its own seeds.
set(first_seed 0)
foreach(setting IN ITEMS POCL_DEVICES=pthread TANDEM_CPU_LEVEL=avx2 TANDEM_CPU_LEVEL=sse TANDEM_VECTORIZE=0
                         POCL_WORK_GROUP_SPECIALIZATION=0 POCL_EXTRA_BUILD_FLAGS=-g)
  add_test(NAME kernels.random.${setting} COMMAND ${TANDEM_SYSTEM_PYTHON} -B random_kernels.py ${first_seed} 100
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  add_test(NAME kernels.cases.${setting} COMMAND ${TANDEM_SYSTEM_PYTHON} -B -m unittest
    calls_test cases_test gpu_habits_test shortcuts_test waiting_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(kernels.random.${setting} kernels.cases.${setting} PROPERTIES
    ENVIRONMENT "${TANDEM_TEST_ENVIRONMENT};PYOPENCL_NO_CACHE=1;POCL_DEVICES=pthread;${setting}")
  set_property(TEST kernels.cases.${setting} APPEND PROPERTY ENVIRONMENT TANDEM_VECTORIZER_REPORT=1)
  math(EXPR first_seed "${first_seed} + 100")
endforeach()

# What the tuner may choose instead. AVX2 has the most ways to differ.
foreach(tactics IN ITEMS "lanes=none loops=wide" "lanes=1 parts=2 gathers=hardware vectors=split"
                         "lanes=0 rows=2 stores=tested vectors=whole")
  string(REPLACE " " "," name "kernels.TANDEM_TACTICS=${tactics}")
  add_test(NAME ${name}.random COMMAND ${TANDEM_SYSTEM_PYTHON} -B random_kernels.py ${first_seed} 60
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  add_test(NAME ${name}.cases COMMAND ${TANDEM_SYSTEM_PYTHON} -B -m unittest shortcuts_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name}.random ${name}.cases PROPERTIES
    ENVIRONMENT "${TANDEM_TEST_ENVIRONMENT};PYOPENCL_NO_CACHE=1;TANDEM_CPU_LEVEL=avx2;TANDEM_TACTICS=${tactics}")
  math(EXPR first_seed "${first_seed} + 100")
endforeach()

add_test(NAME kernels.tools COMMAND ${TANDEM_SYSTEM_PYTHON} -B -m unittest building_test tools_test tuning_test
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(kernels.tools PROPERTIES ENVIRONMENT "${TANDEM_TEST_ENVIRONMENT};PYOPENCL_NO_CACHE=1")
