# A project of its own, which knows Tandem only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(ExampleDriver LANGUAGES CXX)

find_package(Tandem REQUIRED)
add_library(tandem-example MODULE example.cpp)
target_link_libraries(tandem-example PRIVATE Tandem::tandem)
