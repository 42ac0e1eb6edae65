# A project of its own, which knows Tandem only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(ExampleDriver LANGUAGES CXX)

find_package(Tandem REQUIRED)
add_library(tandem-example MODULE example.cpp programs.cpp)
target_link_libraries(tandem-example PRIVATE Tandem::tandem ${CMAKE_DL_LIBS})
set_target_properties(tandem-example PROPERTIES BUILD_RPATH $ORIGIN)

find_path(LLVM_HEADERS llvm/IR/Module.h HINTS /usr/lib/llvm-22/include REQUIRED)
find_library(LLVM_LIBRARY LLVM-22 REQUIRED)
add_library(example-back-end MODULE back_end.cpp)
target_include_directories(example-back-end SYSTEM PRIVATE ${LLVM_HEADERS})
target_link_libraries(example-back-end PRIVATE Tandem::tandem ${LLVM_LIBRARY})
