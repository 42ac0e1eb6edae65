# Keeps the build without the compiler small.

get_target_property(sources tandem SOURCES)
list(FILTER sources EXCLUDE REGEX "^(compiler|trace/.*)\\.cpp$")
set_property(TARGET tandem PROPERTY SOURCES ${sources} ${PROJECT_SOURCE_DIR}/lib/core/without_compiler.cpp)

foreach(part IN ITEMS "" -binary -common -cpu -cpu-driver -basic -pthread -xillybus -xillybus-board)
  target_compile_options(tandem${part} PRIVATE -DTANDEM_SMALL -fno-rtti ${TANDEM_RUNTIME_FLAGS})
endforeach()
target_link_options(tandem PRIVATE ${TANDEM_RUNTIME_LINK_FLAGS})

# The same library without the C and C++ runtimes. It is only measured.
add_library(tandem-bare SHARED $<TARGET_OBJECTS:tandem>)
get_target_property(libraries tandem LINK_LIBRARIES)
target_link_libraries(tandem-bare PRIVATE ${libraries})
target_link_options(tandem-bare PRIVATE -nostdlib LINKER:-Bsymbolic ${TANDEM_RUNTIME_LINK_FLAGS})
set_target_properties(tandem-bare PROPERTIES LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# What a toolchain adds to the C library. It must stay out of the link-time optimiser.
if(TANDEM_C_LIBRARY_SOURCES)
  add_library(c-library-additions OBJECT ${TANDEM_C_LIBRARY_SOURCES})
  foreach(target IN ITEMS tandem tandem-bare host_app tandem-bench)
    if(TARGET ${target})
      target_link_libraries(${target} PRIVATE c-library-additions)
    endif()
  endforeach()
endif()
