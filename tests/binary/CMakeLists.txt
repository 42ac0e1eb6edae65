# A real object for the loader to load.
add_library(loader-subject OBJECT loader_subject.cpp)
target_compile_options(loader-subject PRIVATE -fno-exceptions -fno-stack-protector -fno-sanitize=all)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^armv7")
  target_compile_options(loader-subject PRIVATE -marm)  # as kernels are
endif()

add_executable(binary-tests
  cache_test.cpp
  container_test.cpp
  loader_test.cpp
  printf_test.cpp
  variants_test.cpp
)
target_include_directories(binary-tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(binary-tests PRIVATE LOADER_SUBJECT="$<TARGET_OBJECTS:loader-subject>")
target_link_libraries(binary-tests PRIVATE tandem-binary tandem-cpu GTest::gtest GTest::gtest_main)
add_dependencies(binary-tests loader-subject)
add_test(NAME binary-tests COMMAND binary-tests)
