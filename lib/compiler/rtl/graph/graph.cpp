#include "compiler/rtl/graph/graph.hpp"

#include <llvm/ADT/Hashing.h>

#include <algorithm>

#include "compiler/rtl/graph/semantics.hpp"
#include "compiler/rtl/graph/simplify.hpp"
#include "compiler/rtl/refusal.hpp"

namespace tandem::rtl {

bool is_commutative(Op op) {
  switch (op) {
    case Op::add:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::equal:
    case Op::multiply:
    case Op::min_unsigned:
    case Op::min_signed:
    case Op::max_unsigned:
    case Op::max_signed:
    case Op::float_add:
    case Op::float_multiply:
    case Op::float_multiply_add: return true;
    default: return false;
  }
}

// Kernel hashes are made of these names, so they never change.
const char* name_of(Op op) {
  switch (op) {
    case Op::constant: return "constant";
    case Op::input: return "input";
    case Op::slice: return "slice";
    case Op::concat: return "concat";
    case Op::sign_extend: return "sext";
    case Op::add: return "add";
    case Op::sub: return "sub";
    case Op::bit_and: return "and";
    case Op::bit_or: return "or";
    case Op::bit_xor: return "xor";
    case Op::select: return "mux";
    case Op::equal: return "eq";
    case Op::less_unsigned: return "ltu";
    case Op::less_signed: return "lts";
    case Op::shift_left: return "shl";
    case Op::shift_right: return "shr";
    case Op::shift_right_signed: return "sar";
    case Op::dsp_multiply: return "dsp";
    case Op::table: return "lookup";
    case Op::unit: return "unit";
    case Op::multiply: return "mul";
    case Op::divide_unsigned: return "divu";
    case Op::divide_signed: return "divs";
    case Op::remainder_unsigned: return "remu";
    case Op::remainder_signed: return "rems";
    case Op::min_unsigned: return "minu";
    case Op::min_signed: return "mins";
    case Op::max_unsigned: return "maxu";
    case Op::max_signed: return "maxs";
    case Op::leading_zeros: return "clz";
    case Op::count_ones: return "popcount";
    case Op::float_add: return "fadd";
    case Op::float_multiply: return "fmul";
    case Op::float_multiply_add: return "fma";
    case Op::float_divide: return "fdiv";
    case Op::float_root: return "fsqrt";
    case Op::float_round: return "fround";
    case Op::float_from_unsigned: return "utof";
    case Op::float_from_signed: return "stof";
    case Op::float_to_unsigned: return "ftou";
    case Op::float_to_signed: return "ftos";
  }
  return "";
}

Bits Graph::constant(const llvm::APInt& value) { return intern(Op::constant, 0, {}, value); }

Bits Graph::constant(unsigned width, int64_t value) {
  return constant(llvm::APInt(64, value, true).sextOrTrunc(width));
}

Bits Graph::input(unsigned number, unsigned width) {
  return intern(Op::input, number, {}, llvm::ConstantRange::getFull(width));
}

Bits Graph::lookup(Table table, Bits index) {
  const unsigned width = table.front().getBitWidth();
  const auto known = std::ranges::find_if(
      tables_, [&](const Table& other) { return other.front().getBitWidth() == width && other == table; });
  const unsigned number = known - tables_.begin();
  if (known == tables_.end()) tables_.push_back(std::move(table));
  return make(Op::table, width, {index}, number);
}

Bits Graph::unit(unsigned width, llvm::ArrayRef<Bits> operands, const UnitTiming& timing) {
  units_.push_back(timing);
  return make(Op::unit, width, operands, units_.size() - 1);
}

Bits Graph::make(Op op, unsigned width, llvm::ArrayRef<Bits> operands, unsigned parameter) {
  if (op == Op::unit) return intern(op, parameter, operands, llvm::ConstantRange::getFull(width));
  Node draft{
      this, op, width, parameter, {operands.begin(), operands.end()}, llvm::ConstantRange::getFull(width)};
  if (llvm::all_of(operands, [](Bits operand) { return operand->is_constant(); })) {
    llvm::SmallVector<llvm::APInt, 3> values;
    for (Bits operand : operands) values.push_back(operand->value());
    return constant(evaluate(draft, values));
  }
  if (is_commutative(op)) {
    const auto rank = [](Bits operand) { return std::pair(operand->is_constant(), operand->id); };
    if (rank(operands[1]) < rank(operands[0])) std::swap(draft.operands[0], draft.operands[1]);
  }
  if (const Bits simpler = simplify(draft)) return simpler;
  const llvm::ConstantRange range = range_of(draft);
  return range.isSingleElement() ? constant(range.getLower()) : intern(op, parameter, draft.operands, range);
}

Bits Graph::intern(Op op, unsigned parameter, llvm::ArrayRef<Bits> operands,
                   const llvm::ConstantRange& range) {
  const unsigned width = range.getBitWidth();
  llvm::hash_code hash = llvm::hash_combine(op, parameter, range.getLower());
  unsigned depth = 0;
  for (Bits operand : operands) {
    hash = llvm::hash_combine(hash, operand->id);
    depth = std::max(depth, operand->depth + 1);
  }
  for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
    const Node& node = *entry->second;
    if (node.op == op && node.width == width && node.parameter == parameter && node.range == range &&
        operands.equals(node.operands)) {
      return entry->second;
    }
  }
  if (size() == max_nodes || depth > max_depth) {
    throw Refusal("unrolled, it has far more operations than an XC7Z020 can hold");
  }
  nodes_.push_back(
      {this, op, width, parameter, {operands.begin(), operands.end()}, range, size(), depth, origin_});
  return by_hash_.emplace(hash, Bits(&nodes_.back()))->second;
}

std::vector<Bits> reachable_from(llvm::ArrayRef<Bits> roots) {
  if (roots.empty()) return {};
  std::vector<Bits> nodes(roots.front()->graph->size());
  for (Bits root : roots) nodes[root->id] = root;
  for (Bits node : llvm::reverse(nodes)) {
    if (!node) continue;
    for (Bits operand : node->operands) nodes[operand->id] = operand;
  }
  std::erase(nodes, Bits());
  return nodes;
}

}  // namespace tandem::rtl
