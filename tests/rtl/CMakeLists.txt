if(NOT TARGET tandem-rtl)
  return()
endif()

find_library(TANDEM_SHARED_LLVM LLVM-22 REQUIRED)
add_executable(rtl-units-test units_test.cpp)
target_link_libraries(rtl-units-test PRIVATE tandem-rtl ${TANDEM_SHARED_LLVM} GTest::gtest GTest::gtest_main)
add_test(NAME rtl.units COMMAND rtl-units-test)
