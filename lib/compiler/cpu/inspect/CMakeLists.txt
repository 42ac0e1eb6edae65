target_sources(tandem_compiler_objects PRIVATE
  checks.cpp
  debug_info.cpp
  origins.cpp
)
