target_sources(tandem-ir PRIVATE
  checks.cpp
  debug_info.cpp
  origins.cpp
)
