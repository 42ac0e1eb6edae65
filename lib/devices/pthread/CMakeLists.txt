# Only the headers: the library is loaded when the topology is first needed.
pkg_check_modules(HWLOC REQUIRED hwloc>=2)

tandem_add_driver(pthread placement.cpp pthread.cpp)
target_include_directories(tandem-pthread SYSTEM PRIVATE ${HWLOC_INCLUDE_DIRS})
target_link_libraries(tandem-pthread PRIVATE tandem-cpu-driver ${CMAKE_DL_LIBS})
