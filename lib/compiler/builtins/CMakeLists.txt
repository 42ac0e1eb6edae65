find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

add_executable(pack-builtins pack.cpp)
target_link_libraries(pack-builtins PRIVATE LLVM)
set_target_properties(pack-builtins PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(archive ${CMAKE_CURRENT_BINARY_DIR}/kernel-lib.archive)
get_property(modules GLOBAL PROPERTY TANDEM_BUILTIN_MODULES)
add_custom_command(OUTPUT ${archive} COMMAND pack-builtins ${archive} ${modules}
  DEPENDS pack-builtins kernel-lib ${modules} COMMENT "Packing the kernel library" VERBATIM)

add_library(tandem_builtins STATIC
  archive.cpp atomics.cpp conversions.cpp import.cpp library.cpp memory.cpp relational.cpp shortcuts.cpp
  signature.cpp vector_forms.cpp ${archive})
set_source_files_properties(archive.cpp PROPERTIES
  OBJECT_DEPENDS ${archive} COMPILE_DEFINITIONS TANDEM_BUILTINS_ARCHIVE="${archive}")

foreach(target IN ITEMS pack-builtins tandem_builtins)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
endforeach()
