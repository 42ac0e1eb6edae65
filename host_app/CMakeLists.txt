# Plain OpenCL programs: they link the ICD loader and nothing of Tandem's.
find_package(OpenCL REQUIRED)
find_package(CLI11 REQUIRED)
pkg_check_modules(PAPI REQUIRED IMPORTED_TARGET papi)

add_library(host-common STATIC common/opencl.cpp)
target_include_directories(host-common PUBLIC .)
target_link_libraries(host-common PUBLIC OpenCL::OpenCL)
# Intel's runtime brings a newer libstdc++, and shows no platform to a process that has loaded Debian's.
target_link_options(host-common INTERFACE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)

add_executable(host_app experiment/main.cpp experiment/doubler.cpp experiment/profiler.cpp)
target_link_libraries(host_app PRIVATE host-common CLI11::CLI11 PkgConfig::PAPI)

add_executable(tandem-pipeline pipeline/main.cpp)
target_link_libraries(tandem-pipeline PRIVATE host-common)

add_executable(tandem-bench
  bench/main.cpp bench/kernels.cpp bench/latency.cpp bench/workload.cpp
  bench/workloads/cooperative.cpp bench/workloads/dense.cpp bench/workloads/filters.cpp
  bench/workloads/geometry.cpp bench/workloads/irregular.cpp bench/workloads/loops.cpp
  bench/workloads/math.cpp bench/workloads/streaming.cpp)
target_link_libraries(tandem-bench PRIVATE host-common CLI11::CLI11)
target_compile_definitions(tandem-bench PRIVATE TANDEM_BENCH_KERNELS="../share/tandem/bench")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tandem)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/bench/kernels ${PROJECT_BINARY_DIR}/share/tandem/bench SYMBOLIC)

# Option parsing is slow to optimise and gains nothing from it.
set_source_files_properties(bench/main.cpp experiment/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

install(TARGETS host_app tandem-bench)
install(DIRECTORY bench/kernels/ DESTINATION share/tandem/bench)
