#include "compiler/rtl/engine/estimate.hpp"

#include "compiler/rtl/engine/engine.hpp"
#include "compiler/rtl/pipeline/merged_area.hpp"

namespace tandem::rtl {
namespace {

using llvm::divideCeil;

// In LUTs or in block RAM, whichever Yosys takes to be cheaper.
CellCounts ram(uint64_t depth, uint64_t width) {
  const uint64_t luts =
      4 * (depth <= 32 ? divideCeil(width, 6) : divideCeil(width, 3) * divideCeil(depth, 64));
  const uint64_t halves = depth <= 512 ? divideCeil(width, 36) : divideCeil(depth * width, 16384);
  if (luts > 64 * halves) return {.half_block_rams = halves};
  return {.luts = luts + (depth > 64 ? width : 0), .flip_flops = width};
}

CellCounts queue(uint64_t depth, uint64_t width) {
  CellCounts cells = ram(depth, width);
  cells.add({10 + 3 * uint64_t{llvm::Log2_64(depth)}, 20});
  return cells;
}

CellCounts arbiter(uint64_t ports, uint64_t width) {
  return {ports <= 1 ? 2 : 4 * ports + width * divideCeil(2 * ports, 5), width + 2 * ports};
}

CellCounts port(uint64_t bytes) { return {12 + 6 * bytes, 12}; }

// Four-way multiplexers that turn a row by any multiple of the alignment, and keep a window of it.
uint64_t rotator_luts(const EngineMemory& memory) {
  uint64_t luts = 0;
  for (uint64_t choices = 4 * memory.banks / memory.align; choices > 1; choices = divideCeil(choices, 4)) {
    luts +=
        8 * std::min<uint64_t>(4 * memory.banks, memory.window + (divideCeil(choices, 4) - 1) * memory.align);
  }
  return luts;
}

CellCounts writer(const EngineMemory& memory, uint64_t ports) {
  CellCounts cells{170 + 10 * memory.window, 200, 0, 1};
  cells.add(arbiter(ports, 32 + 9 * memory.window));
  return cells;
}

}  // namespace

CellCounts estimate_memory(const EngineMemory& memory, uint64_t bytes) {
  CellCounts cells;
  for (const Port& each : memory.reads) cells.add(port(each.used_bytes()));
  for (const Port& port : memory.atomics) cells.add({14 + (port.first().is_blind ? 0 : 6 * port.bytes), 18});
  cells.add({3, 1}, memory.writes.size() + memory.tallies.size());
  for (const unsigned width : memory.atomic_bytes) {
    cells.add({120 + (memory.tallies.empty() ? 60 : 25) * width, 130 + 16 * width});
    cells.add(arbiter(memory.atomics.size() + !memory.tallies.empty(), 32 + 8 * width));
  }
  if (!memory.tallies.empty()) {
    cells.add(ram(1 << memory.tally_bits, 32), memory.tally_copies);
    cells.add({125, 95}, memory.tally_copies);
    cells.add(arbiter(divideCeil(memory.tallies.size(), memory.tally_copies), memory.tally_bits),
              memory.tally_copies);
  }
  const uint64_t writes = memory.write_ports();
  if (memory.read_ports() == 0) {
    cells.add(writer(memory, writes));
    if (memory.combiner_bits != 0) cells.add({200 + 30 * memory.window, 300 + 20 * memory.window});
    return cells;
  }

  if (memory.is_buffer()) bytes = memory.frames * logic_page_bytes;
  const unsigned address_bits = memory.is_buffer() ? memory.address_bits : llvm::Log2_64_Ceil(bytes);
  CellCounts copy = arbiter(divideCeil(memory.read_ports(), memory.copies), address_bits);
  copy.add(ram(divideCeil(bytes, 4 * memory.banks), 32), memory.banks);
  copy.luts += rotator_luts(memory) + (memory.window > memory.align ? 10 * memory.banks : 0);
  if (writes != 0) {
    cells.add(arbiter(writes, address_bits + 9 * memory.window));
    cells.luts += rotator_luts(memory) * 9 / 8 + (memory.is_buffer() ? 45 : 10) * memory.banks;
  }
  if (memory.is_buffer()) {
    const uint64_t page_bits = address_bits - llvm::Log2_32(logic_page_bytes);
    const uint64_t directory = page_bits <= 8 ? 20 : 130 + 2 * memory.frames;
    copy.add({25 + 3 * page_bits + directory, 90});
    cells.add({40 + 2 * page_bits, 40 + page_bits});
    if (writes != 0) cells.add(writer(memory, 1));
  }
  cells.add(copy, memory.copies);
  return cells;
}

CellCounts estimate_engine(const Engine& engine) {
  const uint64_t seats = uint64_t{1} << engine.seat_bits;
  const EngineGroups groups = engine.trace->survey.groups;
  CellCounts cells{groups == EngineGroups::none || engine.trace->survey.is_single_item ? 280U : 420U, 200};
  if (engine.circuit.limits_rows) cells.add({80, 50});
  for (const EngineMemory& memory : engine.memories) {
    cells.add(estimate_memory(memory, memory.is_buffer() ? 0 : uint64_t{1} << engine.address_bits(memory)));
    if (memory.is_buffer()) cells.luts += 20;
    if (memory.combiner_bits == 0) continue;
    const auto [key_bits, run_bits] = engine.combiner_shape(memory);
    cells.add(ram(1U << key_bits, 34 + run_bits));
    cells.add(queue(1U << key_bits, 34 + key_bits + run_bits));
    cells.half_block_rams += std::max(2U << (key_bits + run_bits) >> 11, 2 * memory.banks);
  }
  for (const auto& [block, logic] : llvm::zip(engine.trace->blocks, engine.circuit.blocks)) {
    cells.add(queue(seats, engine.seat_bits), block.starts_loop && !logic.repeats ? 2 : 1);
    if (block.gathers) cells.add({90, 40});
  }
  for (const BlockLogic& block : engine.circuit.blocks) {
    // Such a block is much like a pipeline. In others, the lanes' guards keep cells apart.
    cells.add(block.repeats ? merged_area(*block.schedule) : block.schedule->area());
    for (const auto& [unit, module] : block.floats) cells.add(module->cells, block.units[unit] ? 1 : 0);
    for (const SharedUnit& shared : block.shared) {
      cells.add(shared.module->cells);
      cells.add(arbiter(shared.users.size(), 32 * shared.module->operands.size()));
      cells.add(port(4), shared.users.size());
    }
  }
  for (const std::vector<Kept>& table : engine.circuit.tables) {
    uint64_t width = 0;
    for (const Kept& kept : table) width += kept.width;
    cells.add(table.front().is_register ? CellCounts{.flip_flops = width} : ram(seats, width));
  }
  return cells;
}

}  // namespace tandem::rtl
