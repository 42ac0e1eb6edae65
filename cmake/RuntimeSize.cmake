# libtandem-bare.so is the build without the compiler, linked without the C++ runtime. It is only measured.
add_library(tandem-bare SHARED EXCLUDE_FROM_ALL $<TARGET_OBJECTS:tandem>)
get_target_property(libraries tandem LINK_LIBRARIES)
target_link_libraries(tandem-bare PRIVATE ${libraries})
target_link_options(tandem-bare PRIVATE -nostdlib++ LINKER:-Bsymbolic)
set_target_properties(tandem-bare PROPERTIES LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
