target_sources(tandem-ir PRIVATE
  calls.cpp
  primitives.cpp
  program.cpp
)
