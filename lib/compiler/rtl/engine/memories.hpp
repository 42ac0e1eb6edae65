// Gives each object the memory that its accesses need: accesses a constant apart share a window, and a memory
// is copied until it reads fast enough.
#pragma once

#include "compiler/rtl/engine/trace.hpp"

namespace tandem::rtl {

constexpr unsigned most_key_bits = 10;  // of a combiner
constexpr unsigned least_run_bits = 5;

// One request to a memory in each pass of its block.
struct Port {
  struct Part {
    const Access* access;
    unsigned offset;
  };

  std::vector<Part> parts;  // by offset
  unsigned bytes = 0;
  unsigned align = 1;
  bool is_beyond_tally = false;  // it only takes what lies there

  const Access& first() const { return *parts.front().access; }
  bool is_rare() const { return is_beyond_tally || first().is_rare; }
  unsigned used_bytes() const;
};

struct EngineMemory {
  const Object* object;
  std::vector<Port> reads, writes, atomics, tallies;
  std::set<unsigned> atomic_bytes;  // each has a unit, with a read and a write port after the others
  unsigned banks = 1;
  unsigned window = 1;
  unsigned align = 1;
  unsigned copies = 1;
  unsigned address_bits = offset_width;  // of a buffer
  unsigned frames = 0;                   // of a buffer that is read
  unsigned tally_bits = 0;               // of an index
  unsigned tally_copies = 0;
  unsigned combiner_bits = 0;  // of the bytes that a tandem_combiner may take; zero without one

  bool is_buffer() const { return object->kind == Object::Kind::buffer; }
  unsigned read_ports() const { return reads.size() + atomic_bytes.size(); }
  unsigned write_ports() const { return writes.size() + atomic_bytes.size(); }

  // For its busiest part, if each block makes that many passes.
  double clocks(llvm::function_ref<double(unsigned block)> passes) const;
};

// Each is as small as it can be while it serves a tile in that many clocks, or else as fast as it can be.
std::vector<EngineMemory> plan_memories(const Trace& trace, double clocks_per_tile, const CellCounts& room);

}  // namespace tandem::rtl
