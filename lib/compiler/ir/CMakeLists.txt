target_sources(tandem-ir PRIVATE
  calls.cpp
  contraction.cpp
  primitives.cpp
  program.cpp
)
