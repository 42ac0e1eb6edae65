target_sources(tandem-ir PRIVATE
  calls.cpp
  contraction.cpp
  dump.cpp
  primitives.cpp
  program.cpp
  targets.cpp
)
