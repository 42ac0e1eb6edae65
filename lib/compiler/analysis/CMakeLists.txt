target_sources(tandem-ir PRIVATE
  address.cpp
  cancellation.cpp
  divergence.cpp
  flow.cpp
  lane_pattern.cpp
  likely_index.cpp
  shapes.cpp
  speculation.cpp
  sums.cpp
  waits.cpp
)
