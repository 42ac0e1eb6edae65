#include "compiler/rtl/engine/guesses.hpp"

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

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
  const bool is_linear = is_wiring(node->op) ? node->op != Op::slice || node->parameter == 0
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

// Where both sides move, as in `x < 0 ? x + n : x`, the simpler is the usual one.
Guess Guesses::inside_edges(Bits node) {
  if (node->op == Op::select && !tests_position(node->operands.front())) return itself(node);
  Bits usual;
  for (Bits side : llvm::ArrayRef(node->operands).take_back(2)) {
    const Guess guess = of(side);
    if (guess.moves && (!usual || guess.value->depth < usual->depth)) usual = guess.value;
  }
  return usual ? Guess{usual, equal(node, usual), true} : itself(node);
}

bool Guesses::tests_position(Bits condition) {
  if (is_not(condition)) return tests_position(condition->operands.front());
  return llvm::is_contained({Op::equal, Op::less_signed, Op::less_unsigned, Op::slice}, condition->op) &&
         llvm::any_of(condition->operands, [&](Bits operand) { return of(operand).moves; });
}

}  // namespace tandem::rtl
