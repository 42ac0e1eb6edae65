tandem_add_opencl_test(builtins-test
  SOURCES atomic_test.cpp builtin_test.cpp conversion_test.cpp integer_test.cpp math_reference.cpp math_test.cpp
          vector_test.cpp work_group_test.cpp
  DEVICES pthread)
