# What the CPU drivers share.
add_library(tandem-cpu STATIC
  builtin_kernels.cpp
  host_target.cpp
  imports.cpp
  loaded_object.cpp
  loaded_program.cpp
  printf.cpp
  relocation.cpp
)
target_link_libraries(tandem-cpu PUBLIC tandem PRIVATE m)
