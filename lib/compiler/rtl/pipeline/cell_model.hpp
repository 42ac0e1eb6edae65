// How long a cell takes and how large it is on a Zynq-7000 of speed grade -1, routing included.
// docs/fpga-kernels.md states these figures. They are a model: none was measured on a placed design.
#pragma once

#include "binary/logic.hpp"
#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

constexpr Picoseconds register_delay = 1000;   // clock to output, setup and skew
constexpr Picoseconds stage_budget = 8000;     // which leaves a tenth of the 10 ns clock in reserve
constexpr Picoseconds block_ram_delay = 3000;  // from the clock, beyond a register's

Picoseconds delay_of(const Node& cell);

// Such a table gives its value only in the next stage.
bool is_block_ram(const Node& cell);

CellCounts area_of(const Node& cell);
CellCounts area_of_delay_line(unsigned width, unsigned length);

}  // namespace tandem::rtl
