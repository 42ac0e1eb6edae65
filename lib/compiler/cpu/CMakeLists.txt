target_sources(tandem-ir PRIVATE
  around_waits.cpp
  backend.cpp
  compilation.cpp
  group_steps.cpp
  idle_items.cpp
  item_loops.cpp
  machine.cpp
  pipeline.cpp
  private_sums.cpp
  scalar_steps.cpp
  streaming_stores.cpp
  tactics.cpp
  wide_indices.cpp
  work_bound.cpp
)
add_subdirectory(inspect)
add_subdirectory(vectorize)
