target_sources(tandem-ir PRIVATE
  argument_uses.cpp
  arguments.cpp
  around_waits.cpp
  backend.cpp
  hold_collectives.cpp
  item_loops.cpp
  machine.cpp
  simplify.cpp
  tally.cpp
  work_bound.cpp
)
add_subdirectory(inspect)
