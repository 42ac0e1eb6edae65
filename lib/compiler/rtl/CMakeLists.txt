add_library(tandem-rtl STATIC
  backend.cpp dataflow.cpp hash.cpp
  graph/bits.cpp graph/graph.cpp graph/linear.cpp graph/semantics.cpp graph/simplify.cpp
  lower/address.cpp lower/arithmetic.cpp lower/builtins.cpp lower/calls.cpp lower/contents.cpp
  lower/lower.cpp lower/memory.cpp lower/predicate.cpp lower/values.cpp
  pipeline/cell_model.cpp pipeline/expand.cpp pipeline/float_units.cpp pipeline/integer_units.cpp
  pipeline/ports.cpp pipeline/schedule.cpp pipeline/verilog.cpp)
target_link_libraries(tandem-rtl PUBLIC tandem-llvm-headers PRIVATE tandem-builtins)
