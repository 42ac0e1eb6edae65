# What the CPU drivers share.
add_library(tandem-cpu STATIC
  caller.cpp
  faults.cpp
  history.cpp
  host_target.cpp
  imports.cpp
  kernel_code.cpp
  launch.cpp
  loaded_object.cpp
  loaded_program.cpp
  machine.cpp
  observers.cpp
  private_sums.cpp
  relocation.cpp
  thread_state.cpp
  tiling.cpp
  traits.cpp
  tuning/record.cpp
  tuning/referee.cpp
  tuning/trial.cpp
  tuning/tuner.cpp
  work.cpp
)
if(TANDEM_COMPILER)
  target_sources(tandem-cpu PRIVATE family.cpp host_calls.cpp)
endif()
target_link_libraries(tandem-cpu PUBLIC tandem-common PRIVATE m ${CMAKE_DL_LIBS})

# Apart, since tandem-cc needs the rest and compiles the built-in kernels.
add_library(tandem-cpu-driver STATIC builtin_kernels.cpp driver.cpp job.cpp pool.cpp)
target_link_libraries(tandem-cpu-driver PUBLIC tandem-cpu PRIVATE tandem-binary)
if(NOT TANDEM_COMPILER)
  set(smallest_code GZIP OPTIONS -cl-opt-disable)  # vectorized, it is four times as large
  find_package(ZLIB REQUIRED)
  target_link_libraries(tandem-cpu-driver PRIVATE ZLIB::ZLIB)
endif()
tandem_embed_kernels(tandem-cpu-driver NAME builtin_binary GENERAL TARGETS ${TANDEM_KERNEL_TARGETS} ${smallest_code}
  SOURCES ${PROJECT_SOURCE_DIR}/kernel-lib/built_in/words.cl ${PROJECT_SOURCE_DIR}/kernel-lib/built_in/images.cl)
