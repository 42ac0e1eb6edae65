# What the CPU drivers share.
add_library(tandem-cpu STATIC
  builtin_kernels.cpp
  driver.cpp
  history.cpp
  host_target.cpp
  imports.cpp
  launch.cpp
  loaded_object.cpp
  loaded_program.cpp
  machine.cpp
  printf.cpp
  relocation.cpp
  thread_state.cpp
  tiling.cpp
  traits.cpp
  variant.cpp
  work.cpp
)
target_link_libraries(tandem-cpu PUBLIC tandem PRIVATE m)
