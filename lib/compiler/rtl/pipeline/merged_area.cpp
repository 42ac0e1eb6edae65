#include "compiler/rtl/pipeline/merged_area.hpp"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>

#include <set>

namespace tandem::rtl {
namespace {

constexpr unsigned least_dsp_bits = 9;  // of a product; a shorter one is made of LUTs
constexpr unsigned dsp_adder_bits = 48;
constexpr unsigned most_small_table_bits = 5;  // which leave a LUT an input for a gate
constexpr unsigned small_constant_bits = 5;

bool is_small_table(Bits node) {
  return node->op == Op::table && node->operands[0]->width <= most_small_table_bits;
}

bool picks_constant(Bits node) {
  return node->op == Op::select && node->operands[1]->is_constant() && node->operands[2]->is_constant();
}

// Above the leaves of a tree of multiplexers, a slice has its own.
bool joins_multiplexers(Bits node) {
  const Bits a = node->operands[1];
  const Bits b = node->operands[2];
  return a->op == Op::select && b->op == Op::select && a->operands[0] == b->operands[0];
}

// Where the value is not wired to a constant.
llvm::BitVector variable_bits(Bits value) {
  llvm::BitVector bits;
  trace_wiring(value, {0, value->width}, [&](Bits source, BitSpan piece, unsigned copies) {
    for (unsigned at = piece.lowest; at < piece.end; ++at) {
      const bool is_fixed =
          source->is_constant() ||
          (picks_constant(source) && source->operands[1]->value()[at] == source->operands[2]->value()[at]);
      bits.resize(bits.size() + copies, !is_fixed);
    }
  });
  return bits;
}

// The cell or input whose lowest bit is the value's, if any.
Bits lowest_source(Bits value) {
  Bits found;
  trace_wiring(value, {0, 1}, [&](Bits source, BitSpan piece, unsigned) {
    if (piece.lowest == 0) found = source;
  });
  return found;
}

// Equal columns share a LUT.
unsigned count_columns(const Table& table) {
  std::set<std::vector<bool>> columns{std::vector<bool>(table.size())};
  for (unsigned position = 0; position < table.front().getBitWidth(); ++position) {
    std::vector<bool> column;
    for (const llvm::APInt& entry : table) column.push_back(entry[position] != table.front()[position]);
    columns.insert(column);
  }
  return columns.size() - 1;
}

class Merger {
 public:
  explicit Merger(const Schedule& schedule) {
    for (Bits user : schedule.nodes()) {
      if (is_wiring(user->op)) continue;
      for (Bits operand : user->operands) {
        trace_wiring(operand, {0, operand->width}, [&](Bits source, BitSpan piece, unsigned) {
          Use& use = uses_[source->id];
          use.end = std::max(use.end, piece.end);
          ++use.count;
          use.is_in_own_stage |= schedule.slot(user).start == schedule.slot(source).stage;
        });
      }
    }
  }

  CellCounts cells_of(Bits node) {
    switch (node->op) {
      case Op::add:
      case Op::sub: return {adder_luts(node)};
      case Op::select:
        return is_reset(node) || picks_constant(node) || joins_multiplexers(node) ? CellCounts()
                                                                                  : area_of(*node);
      case Op::bit_and:
      case Op::bit_or:
      case Op::bit_xor: return {gate_luts(node)};
      // The first levels move only the bits that are there, and the last merge with what follows.
      case Op::shift_left:
      case Op::shift_right:
        return {area_of(*node).luts * (node->width + 2 * variable_bits(node->operands[0]).count()) /
                (4 * node->width)};
      case Op::less_unsigned: return shares_zero_test(node) ? CellCounts{1} : area_of(*node);
      case Op::dsp_multiply: {
        const uint64_t bits = uses_.lookup(node->id).end;
        return bits != 0 && bits < least_dsp_bits ? CellCounts{bits * bits} : area_of(*node);
      }
      case Op::table:
        return is_small_table(node) ? CellCounts{count_columns(node->graph->table(node->parameter))}
                                    : area_of(*node);
      default: return area_of(*node);
    }
  }

 private:
  struct Use {
    unsigned end = 0;
    unsigned count = 0;
    bool is_in_own_stage = false;
  };

  // A flip-flop can take a constant by itself.
  bool is_reset(Bits node) const {
    return node->op == Op::select && !uses_.lookup(node->id).is_in_own_stage &&
           (node->operands[1]->is_constant() || node->operands[2]->is_constant());
  }

  bool is_product(Bits value) const {
    const Bits source = lowest_source(value);
    if (!source || !is_reset(source)) return source && source->op == Op::dsp_multiply;
    return is_product(source->operands[1]) || is_product(source->operands[2]);
  }

  // One with several users cannot hide in them.
  uint64_t gate_luts(Bits node) const {
    if (llvm::any_of(node->operands, is_small_table)) return 0;
    llvm::BitVector bits = variable_bits(node->operands[0]);
    bits &= variable_bits(node->operands[1]);
    return llvm::divideCeil(bits.count() * (uses_.lookup(node->id).count > 1 ? 2 : 1), 3);
  }

  // A DSP block has an adder of its own, and the carry chain needs no LUT beside a constant.
  unsigned adder_luts(Bits node) const {
    if (node->op == Op::add && node->width <= dsp_adder_bits &&
        llvm::any_of(node->operands, [&](Bits term) { return is_product(term); }))
      return 0;
    llvm::BitVector bits = variable_bits(node->operands[1]);
    if (node->op == Op::add) bits &= variable_bits(node->operands[0]);
    return bits.count();
  }

  // All comparisons of one value with small constants need its upper bits to be zero.
  bool shares_zero_test(Bits node) {
    const Bits limit = node->operands[1];
    return limit->is_constant() && limit->unsigned_bits() <= small_constant_bits &&
           !tested_.insert(node->operands[0]->id).second;
  }

  llvm::DenseMap<unsigned, Use> uses_;  // by id
  std::set<unsigned> tested_;
};

}  // namespace

CellCounts merged_area(const Schedule& schedule) {
  Merger merger(schedule);
  return schedule.area([&](Bits node) { return merger.cells_of(node); });
}

}  // namespace tandem::rtl
