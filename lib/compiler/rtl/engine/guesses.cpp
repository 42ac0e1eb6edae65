#include "compiler/rtl/engine/guesses.hpp"

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

constexpr int64_t widest_border = 16;

Guess itself(Bits node) { return {node, node->graph->constant(1, 1)}; }

}  // namespace

Guess Guesses::of(Bits node) {
  if (const auto known = known_.find(node->id); known != known_.end()) return known->second;
  const Guess guess = derive(node);
  return known_[node->id] = guess;
}

void Guesses::expect(Bits node, Bits likely, bool moves) {
  known_[node->id] = {likely, equal(node, likely), moves};
}

Guess Guesses::derive(Bits node) {
  const bool is_settled = node->op == Op::select && trace_.is_steady(node->operands.front());
  if ((node->op == Op::select && !is_settled) || (node->op >= Op::min_unsigned && node->op <= Op::max_signed))
    return inside_edges(node);
  const bool is_linear = is_wiring(node->op)
                             ? node->op != Op::slice || node->parameter == 0
                             : is_settled || llvm::is_contained({Op::add, Op::sub, Op::multiply}, node->op);
  if (!is_linear || node->operands.empty()) return itself(node);

  Guess guess = itself(node);
  llvm::SmallVector<Bits, 3> operands;
  for (Bits operand : node->operands) {
    const Guess part = of(operand);
    guess.moves |= part.moves && (node->op != Op::sub || operands.empty());
    guess.holds = guess.holds & part.holds;
    operands.push_back(part.value);
  }
  // Lanes that lie a run-time distance apart share no window anyway.
  if (guess.moves && node->op == Op::multiply && !operands.back()->is_constant()) return itself(node);
  guess.value = trace_.graph.make(node->op, node->width, operands, node->parameter);
  return guess;
}

Guess Guesses::inside_edges(Bits node) {
  const auto sides = llvm::ArrayRef(node->operands).take_back(2);
  const Guess first = of(sides.front());
  const Guess second = of(sides.back());
  if (!first.moves && !second.moves) return itself(node);
  bool takes_first = first.moves;
  if (node->op == Op::select) {
    const std::optional<bool> outcome = outcome_inside(node->operands.front());
    if (!outcome) return itself(node);
    if (first.moves && second.moves) takes_first = *outcome;
  }
  const Bits usual = (takes_first ? first : second).value;
  return {usual, equal(node, usual), true};
}

// Of a test of some position against an edge. Small constants are lower edges, and all others upper ones.
std::optional<bool> Guesses::outcome_inside(Bits condition) {
  if (is_not(condition)) {
    const std::optional<bool> inverse = outcome_inside(condition->operands.front());
    return inverse ? std::optional(!*inverse) : std::nullopt;
  }
  if (condition->op == Op::slice) return false;  // a sign
  if (!llvm::is_contained({Op::equal, Op::less_signed, Op::less_unsigned}, condition->op))
    return std::nullopt;
  const Bits left = condition->operands.front();
  const Bits right = condition->operands.back();
  if (trace_.is_steady(left) == trace_.is_steady(right)) return std::nullopt;
  if (condition->op == Op::equal) return false;
  return trace_.is_steady(right) && !(right->is_constant() && right->value().sle(widest_border));
}

}  // namespace tandem::rtl
