pkg_check_modules(XXHASH REQUIRED libxxhash)

add_library(tandem-binary STATIC
  archive.cpp
  cache.cpp
  cached_compiler.cpp
  container.cpp
  digest.cpp
  fields.cpp
  files.cpp
  spirv.cpp
)
target_include_directories(tandem-binary PUBLIC ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(tandem-binary SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
target_link_libraries(tandem-binary PRIVATE ${CMAKE_DL_LIBS})
