# A user's project. The test writes include/factor.h into its copy.
cmake_minimum_required(VERSION 3.25)
project(Embedding C)
find_package(OpenCL REQUIRED)
find_package(Tandem REQUIRED)

add_executable(scale scale.c)
target_link_libraries(scale PRIVATE OpenCL::OpenCL)
tandem_embed_kernels(scale NAME kernels SOURCES scale.cl TARGETS cortex-a9 native
  INCLUDE_DIRECTORIES include OPTIONS "-DLABEL=\"a b\"")
