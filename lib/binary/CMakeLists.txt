pkg_check_modules(XXHASH REQUIRED libxxhash)

add_library(tandem-binary STATIC
  cache.cpp
  cached_compiler.cpp
  container.cpp
  digest.cpp
  fields.cpp
  files.cpp
  recipe.cpp
  spirv.cpp
)
target_include_directories(tandem-binary PUBLIC ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(tandem-binary SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
# A 32-bit program must see files whose inode numbers have 64 bits.
target_compile_definitions(tandem-binary PRIVATE $<$<EQUAL:${CMAKE_SIZEOF_VOID_P},4>:_FILE_OFFSET_BITS=64>)
target_link_libraries(tandem-binary PRIVATE ${CMAKE_DL_LIBS})
