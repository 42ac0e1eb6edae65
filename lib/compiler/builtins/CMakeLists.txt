# The archive is the same for every host, so a cross build takes that of a native one.
if(CMAKE_CROSSCOMPILING)
  set(archive ${TANDEM_BUILTINS})
else()
  add_executable(pack-builtins pack.cpp)
  target_link_libraries(pack-builtins PRIVATE tandem-llvm-headers ${llvm_libraries}/libLLVM.so)
  set_target_properties(pack-builtins PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

  set(archive ${CMAKE_CURRENT_BINARY_DIR}/kernel-lib.archive)
  get_property(modules GLOBAL PROPERTY TANDEM_BUILTIN_MODULES)
  add_custom_command(OUTPUT ${archive} COMMAND pack-builtins ${archive} ${modules}
    DEPENDS pack-builtins kernel-lib ${modules} COMMENT "Packing the kernel library" VERBATIM)
endif()

add_library(tandem-builtins STATIC
  archive.cpp atomics.cpp c_math.cpp conversions.cpp half_forms.cpp import.cpp intel.cpp library.cpp lower_half.cpp
  memory.cpp relational.cpp shortcuts.cpp signature.cpp soft_half.cpp soft_rounding.cpp sub_groups.cpp
  vector_forms.cpp ${archive})
set_source_files_properties(archive.cpp PROPERTIES
  OBJECT_DEPENDS ${archive} COMPILE_DEFINITIONS TANDEM_BUILTINS_ARCHIVE="${archive}")
target_link_libraries(tandem-builtins PRIVATE tandem-llvm-headers)
