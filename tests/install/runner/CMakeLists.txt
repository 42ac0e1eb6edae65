# Part of every cross build, and never installed. A native build has it only for the linters.
add_executable(run-kernel run_kernel.cpp)
target_link_libraries(run-kernel PRIVATE host-common)

find_package(OpenCL REQUIRED)
add_executable(from-source from_source.c)
target_link_libraries(from-source PRIVATE OpenCL::OpenCL)
