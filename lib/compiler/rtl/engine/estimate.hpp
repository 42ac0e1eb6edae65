// The cells of an engine. The figures for the hand-written modules are fitted to Yosys.
#pragma once

#include "compiler/rtl/engine/memories.hpp"

namespace tandem::rtl {

struct Engine;

// Of local or private memory, before the seats are known.
constexpr uint64_t likely_bytes = 8192;

// `bytes` does not count for a buffer.
CellCounts estimate_memory(const EngineMemory& memory, uint64_t bytes);
CellCounts estimate_engine(const Engine& engine);

// One figure for comparing sizes, in LUTs.
inline uint64_t weight_of(const CellCounts& cells) {
  return cells.luts + 40 * (cells.half_block_rams + cells.dsps);
}

}  // namespace tandem::rtl
