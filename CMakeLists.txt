cmake_minimum_required(VERSION 3.25)
project(Tandem VERSION 0.1.0 LANGUAGES C CXX)

include(GNUInstallDirs)
include(cmake/Conventions.cmake)

option(TANDEM_TESTS "Build the tests" ON)
if(TANDEM_TESTS)
  enable_testing()
endif()

foreach(part IN ITEMS
    lib/binary lib/core lib/api lib/devices kernel-lib lib/compiler tools xillybus-bitstream host_app)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

if(TANDEM_TESTS)
  add_subdirectory(tests)
endif()
