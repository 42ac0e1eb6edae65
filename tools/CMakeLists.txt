add_subdirectory(bitstream)
add_subdirectory(tandem-cc)
