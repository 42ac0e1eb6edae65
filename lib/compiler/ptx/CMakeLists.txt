target_sources(tandem-ir PRIVATE
  address_spaces.cpp
  arithmetic.cpp
  backend.cpp
  collectives.cpp
  entry.cpp
  lane_masks.cpp
  lock_step.cpp
  loops.cpp
  machine.cpp
  memory.cpp
  short_kernels.cpp
  workarounds.cpp
)
