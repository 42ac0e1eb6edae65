# libtandem.so. lib/api adds the entry points.
add_library(tandem SHARED
  compiler.cpp
  error.cpp
  image.cpp
  image_format.cpp
  log.cpp
  object.cpp
  program.cpp
  settings.cpp
)
target_include_directories(tandem PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib>)
target_compile_definitions(tandem PRIVATE TANDEM_VERSION="${PROJECT_VERSION}")
target_link_libraries(tandem PRIVATE tandem-binary Threads::Threads ${CMAKE_DL_LIBS})
