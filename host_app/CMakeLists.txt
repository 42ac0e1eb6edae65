# Plain OpenCL programs: they link the ICD loader and nothing of Tandem's.
find_package(OpenCL REQUIRED)
find_package(CLI11 REQUIRED)
pkg_check_modules(PAPI REQUIRED IMPORTED_TARGET papi)
option(TANDEM_STATIC_PAPI "Link PAPI into host_app, for a system that has another version" OFF)
if(TANDEM_STATIC_PAPI)
  find_library(TANDEM_PAPI_ARCHIVE libpapi.a REQUIRED)
  find_library(TANDEM_PFM_ARCHIVE libpfm.a REQUIRED)
  set_property(TARGET PkgConfig::PAPI PROPERTY INTERFACE_LINK_LIBRARIES ${TANDEM_PAPI_ARCHIVE} ${TANDEM_PFM_ARCHIVE})
  target_sources(PkgConfig::PAPI INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/experiment/gettid.cpp)
endif()

add_library(host-common STATIC common/opencl.cpp)
target_include_directories(host-common PUBLIC .)
target_link_libraries(host-common PUBLIC OpenCL::OpenCL)
# Intel's runtime brings a newer libstdc++, and shows no platform to a process that has loaded Debian's.
if(NOT CMAKE_CROSSCOMPILING)
  target_link_options(host-common INTERFACE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()

add_executable(host_app experiment/main.cpp experiment/doubler.cpp experiment/profiler.cpp)
target_link_libraries(host_app PRIVATE host-common CLI11::CLI11 PkgConfig::PAPI)

if(TANDEM_COMPILER)
  add_executable(tandem-pipeline pipeline/main.cpp)
  target_link_libraries(tandem-pipeline PRIVATE host-common)
  install(TARGETS tandem-pipeline COMPONENT tests)
endif()

# The example for clusters is built where Open MPI is installed.
pkg_check_modules(MPI QUIET IMPORTED_TARGET ompi-c)
if(TANDEM_COMPILER AND MPI_FOUND)
  add_executable(tandem-cluster cluster/main.cpp)
  target_compile_definitions(tandem-cluster PRIVATE OMPI_SKIP_MPICXX)
  target_link_libraries(tandem-cluster PRIVATE host-common PkgConfig::MPI)
endif()

add_executable(tandem-bench
  bench/main.cpp bench/kernels.cpp bench/latency.cpp bench/workload.cpp
  bench/workloads/cooperative.cpp bench/workloads/dense.cpp bench/workloads/filters.cpp
  bench/workloads/geometry.cpp bench/workloads/halves.cpp bench/workloads/irregular.cpp bench/workloads/loops.cpp
  bench/workloads/math.cpp bench/workloads/streaming.cpp)
target_link_libraries(tandem-bench PRIVATE host-common CLI11::CLI11)
target_compile_definitions(tandem-bench PRIVATE TANDEM_BENCH_KERNELS="../share/tandem/bench")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tandem)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/bench/kernels ${PROJECT_BINARY_DIR}/share/tandem/bench SYMBOLIC)

# It sets the version of the OpenCL headers, so it must be the first to include them.
set_source_files_properties(bench/workloads/halves.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Option parsing is slow to optimise and gains nothing from it.
set_source_files_properties(bench/main.cpp experiment/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

install(TARGETS host_app tandem-bench COMPONENT tests)
install(DIRECTORY bench/kernels/ DESTINATION share/tandem/bench COMPONENT tests)
install(PROGRAMS run.sh DESTINATION bin RENAME tandem-experiment COMPONENT tests)
install(FILES experiment/transfer.gnuplot DESTINATION share/tandem COMPONENT tests)

# Where there is no compiler, the benchmark reads a binary of each family.
if(NOT TANDEM_COMPILER)
  list(TRANSFORM TANDEM_KERNEL_TARGETS PREPEND --target= OUTPUT_VARIABLE targets)
  file(GLOB families CONFIGURE_DEPENDS bench/kernels/*.cl)
  foreach(source IN LISTS families)
    cmake_path(GET source STEM family)
    set(binary ${CMAKE_CURRENT_BINARY_DIR}/binaries/${family}.bin)
    add_custom_command(OUTPUT ${binary} COMMAND ${TANDEM_CC} ${targets} ${source} -o ${binary}
      DEPENDS ${source} ${TANDEM_CC} COMMENT "Compiling the benchmark's ${family} kernels" VERBATIM)
    target_sources(tandem-bench PRIVATE ${binary})
    install(FILES ${binary} DESTINATION share/tandem/bench COMPONENT tests)
  endforeach()
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/binaries)
endif()
