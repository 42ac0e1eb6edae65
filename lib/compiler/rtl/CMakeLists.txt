add_library(tandem-rtl STATIC
  backend.cpp dataflow.cpp hash.cpp source_hash.cpp
  engine/accesses.cpp engine/accumulators.cpp engine/blocks.cpp engine/choose.cpp engine/clamps.cpp
  engine/estimate.cpp engine/float_modules.cpp engine/guesses.cpp engine/halves.cpp engine/lane_order.cpp
  engine/item_values.cpp engine/memories.cpp engine/memory_verilog.cpp engine/report.cpp engine/rings.cpp
  engine/rows.cpp engine/simplify.cpp engine/survey.cpp engine/trace.cpp engine/traffic.cpp
  engine/verilog.cpp
  graph/bits.cpp graph/graph.cpp graph/linear.cpp graph/semantics.cpp graph/simplify.cpp
  lower/address.cpp lower/arithmetic.cpp lower/builtins.cpp lower/contents.cpp lower/lower.cpp
  lower/memory.cpp lower/paths.cpp lower/predicate.cpp lower/stream_values.cpp lower/values.cpp
  pipeline/cell_model.cpp pipeline/expand.cpp pipeline/float_units.cpp pipeline/integer_units.cpp
  pipeline/merged_area.cpp pipeline/ports.cpp pipeline/schedule.cpp pipeline/stages.cpp pipeline/verilog.cpp)
target_link_libraries(tandem-rtl PUBLIC tandem-llvm-headers PRIVATE tandem-builtins)
