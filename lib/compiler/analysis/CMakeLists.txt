target_sources(tandem-ir PRIVATE
  address.cpp
  divergence.cpp
  flow.cpp
  likely_index.cpp
  lane_pattern.cpp
  shapes.cpp
  speculation.cpp
  sums.cpp
  waits.cpp
)
