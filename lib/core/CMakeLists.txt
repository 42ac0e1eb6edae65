pkg_check_modules(RAPIDJSON REQUIRED RapidJSON)

# libtandem.so. lib/api adds the entry points.
add_library(tandem SHARED
  callbacks.cpp
  command.cpp
  command_buffer.cpp
  compiler.cpp
  contents.cpp
  context.cpp
  device.cpp
  error.cpp
  event.cpp
  extensions.cpp
  fork.cpp
  host_memory.cpp
  image.cpp
  image_format.cpp
  kernel.cpp
  log.cpp
  memory.cpp
  migrator.cpp
  object.cpp
  pinned_memory.cpp
  platform.cpp
  program.cpp
  program_search.cpp
  queue.cpp
  residency.cpp
  settings.cpp
  spare_mappings.cpp
  svm.cpp
  thread.cpp
  trace/format.cpp
  trace/summary.cpp
  trace/text.cpp
  trace/timeline.cpp
  trace/tracer.cpp
)
target_include_directories(tandem PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib>)
target_include_directories(tandem SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
target_compile_definitions(tandem PRIVATE TANDEM_VERSION="${PROJECT_VERSION}")
target_link_libraries(tandem PRIVATE tandem-binary Threads::Threads ${CMAKE_DL_LIBS})
# Our calls must not resolve to the ICD loader's functions of the same names, and our threads outlive a dlclose.
target_link_options(tandem PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete LINKER:--no-undefined)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/icd/tandem.icd CONTENT "$<TARGET_FILE:tandem>\n")
include(${PROJECT_SOURCE_DIR}/cmake/InstallRuntime.cmake)
