// Logic for any kernel: tiles of work-items travel through a chain of blocks, many at a time.
#pragma once

#include "compiler/rtl/engine/blocks.hpp"

namespace tandem::rtl {

struct Engine {
  std::shared_ptr<Trace> trace;
  std::vector<EngineMemory> memories;
  std::vector<Sharing> sharing;  // by block
  Circuit circuit;
  unsigned seat_bits = 5;
  unsigned slot_bits = 5;
  CellCounts cells;
  double clocks_per_item = 0;  // by the model, for loops of the lengths that the survey guesses

  unsigned seats() const { return trace->survey.overlaps_passes() ? 1 : 1U << seat_bits; }
  // Of a memory that is no buffer.
  unsigned address_bits(const EngineMemory& memory) const;
  // The bits of its keys, and of the bytes in a run.
  std::pair<unsigned, unsigned> combiner_shape(const EngineMemory& memory) const;
  // The clocks between a block's tiles, and the memory, if that is what makes them so many.
  std::pair<double, const EngineMemory*> interval(unsigned block) const;
};

bool is_within(const CellCounts& cells, const CellCounts& room);

// The fastest that fits the room, or else the smallest. With `lanes`, it has those and unrolls nothing
// unasked.
std::unique_ptr<Engine> choose_engine(const Survey& survey, FloatModules& floats, const CellCounts& room,
                                      unsigned lanes);

// All but the hash.
LogicPipeline describe_engine(const Engine& engine, const std::string& module_name);

}  // namespace tandem::rtl
