#include "compiler/rtl/pipeline/cell_model.hpp"

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

using llvm::divideCeil;

constexpr Picoseconds gate_delay = 600;  // a LUT takes in at least two levels of these
constexpr Picoseconds lut_delay = 1000;
constexpr Picoseconds wide_lut_delay = 1300;  // with an input that fans out to a whole word
constexpr Picoseconds carry_entry_delay = 1400;
constexpr Picoseconds carry4_delay = 120;
constexpr Picoseconds dsp_delay = 5000;

constexpr unsigned lut_inputs = 6;
constexpr unsigned largest_lut_table_bits = 8;

bool has_constant_operand(const Node& cell) { return cell.operands.back()->is_constant(); }

// Of four-way multiplexers.
unsigned shifter_levels(const Node& cell) {
  const unsigned bits = std::min(cell.operands[1]->width, llvm::Log2_32_Ceil(cell.width) + 1);
  return divideCeil(std::max<int>(bits - zeros_below(cell.operands[1]), 1), 2);
}

unsigned compared_bits(const Node& cell) {
  return cell.operands[0]->width * (has_constant_operand(cell) ? 1 : 2);
}

unsigned tree_levels(unsigned inputs) {
  return inputs <= 1 ? 0 : 1 + tree_levels(divideCeil(inputs, lut_inputs));
}

}  // namespace

bool is_block_ram(const Node& cell) {
  return cell.op == Op::table && cell.operands[0]->width > largest_lut_table_bits;
}

Picoseconds delay_of(const Node& cell) {
  switch (cell.op) {
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor: return has_constant_operand(cell) ? 0 : gate_delay;
    case Op::select: return cell.width > 16 ? wide_lut_delay : lut_delay;
    case Op::add:
    case Op::sub: return carry_entry_delay + carry4_delay * divideCeil(cell.width, 4);
    case Op::less_unsigned:
    case Op::less_signed: return carry_entry_delay + carry4_delay * divideCeil(cell.operands[0]->width, 8);
    case Op::equal: return lut_delay * tree_levels(compared_bits(cell));
    case Op::shift_left:
    case Op::shift_right:
    case Op::shift_right_signed: return wide_lut_delay * shifter_levels(cell);
    case Op::dsp_multiply: return dsp_delay;
    case Op::table: return wide_lut_delay + (cell.operands[0]->width > lut_inputs ? gate_delay : 0);
    default: return 0;
  }
}

CellCounts area_of(const Node& cell) {
  switch (cell.op) {
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor: return {has_constant_operand(cell) ? 0 : divideCeil(cell.width, 3)};
    case Op::select: return {has_constant_operand(cell) ? divideCeil(cell.width, 3) : cell.width};
    case Op::add:
    case Op::sub: return {cell.width};
    case Op::less_unsigned:
    case Op::less_signed:
    case Op::equal: return {divideCeil(compared_bits(cell), 4)};
    case Op::shift_left:
    case Op::shift_right:
    case Op::shift_right_signed: return {cell.width * shifter_levels(cell)};
    case Op::dsp_multiply: return {.dsps = 1};
    case Op::table: {
      const uint64_t entries = uint64_t{1} << cell.operands[0]->width;
      if (is_block_ram(cell)) return {.half_block_rams = divideCeil(entries * cell.width, 16384)};
      return {cell.width * divideCeil(entries, 64)};
    }
    default: return {};
  }
}

// From three registers on, a LUT serves as a shift register of up to 32.
CellCounts area_of_delay_line(unsigned width, unsigned length) {
  if (length < 3) return {.flip_flops = width * length};
  return {.luts = width * divideCeil(length - 1, 32), .flip_flops = width};
}

}  // namespace tandem::rtl
