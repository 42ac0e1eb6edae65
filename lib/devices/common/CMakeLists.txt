# What the drivers share whose kernels are compiled for the facts of each launch.
add_library(tandem-common STATIC printf.cpp variant.cpp variant_list.cpp)
target_link_libraries(tandem-common PUBLIC tandem-for-drivers)
