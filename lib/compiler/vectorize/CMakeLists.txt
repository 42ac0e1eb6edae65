target_sources(tandem_compiler_objects PRIVATE
  access_groups.cpp
  address.cpp
  arithmetic.cpp
  divergence.cpp
  flow.cpp
  memory.cpp
  obstacles.cpp
  plan.cpp
  primitives.cpp
  report.cpp
  serial.cpp
  shapes.cpp
  shuffles.cpp
  speculation.cpp
  values.cpp
  widen.cpp
)
