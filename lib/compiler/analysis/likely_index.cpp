#include "compiler/analysis/likely_index.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

constexpr size_t max_steps = 64;

bool may_fold(const Instruction& step) {
  return isa<PHINode, FreezeInst, TruncInst, ZExtInst, SExtInst, MinMaxIntrinsic>(step) ||
         is_contained({Instruction::Sub, Instruction::SRem, Instruction::URem}, step.getOpcode()) ||
         match(&step, m_AddLike(m_Value(), m_Value())) || match(&step, m_Not(m_Value())) ||
         match(&step, m_Intrinsic<Intrinsic::abs>());
}

struct Search {
  const Shapes& likely;
  SmallPtrSet<const Value*, 16> seen{};
  bool found_stride = false;

  bool stays_or_moves_by(const Value* value, uint64_t stride) {
    if (const Stride known = likely[value].lane) {
      found_stride |= known != 0;
      return known == 0 || AbsoluteValue(*known) == stride;
    }
    if (!seen.insert(value).second) return true;
    if (seen.size() > max_steps) return false;

    const auto* step = dyn_cast<Instruction>(value);
    if (!step) return false;  // a parameter that varies
    uint64_t constant = 0;
    const bool shifts = match(step, m_Shl(m_Value(), m_ConstantInt(constant))) && constant < 32;
    if (shifts || match(step, m_Mul(m_Value(), m_ConstantInt(constant)))) {
      const uint64_t factor = shifts ? uint64_t{1} << constant : constant;
      return factor != 0 && stride % factor == 0 && stays_or_moves_by(step->getOperand(0), stride / factor);
    }
    const bool selects = isa<SelectInst>(step);
    return (selects || may_fold(*step)) &&
           all_of(drop_begin(step->operands(), selects),
                  [&](const Value* operand) { return stays_or_moves_by(operand, stride); });
  }
};

}  // namespace

bool is_folded_index(const Value* index, uint64_t stride, const Shapes& likely) {
  Search search{likely};
  return search.stays_or_moves_by(index, stride) && search.found_stride;
}

bool is_index_with_increment(const Value* index, const Shapes& likely) {
  const auto is_given = [](const Value* value) {
    const auto* component = dyn_cast<ExtractElementInst>(value);
    return isa<Argument>(component ? component->getVectorOperand() : value);
  };
  const auto beside_given = [&](const Value* value, unsigned opcode) -> const Value* {
    const auto* step = dyn_cast<BinaryOperator>(value);
    for (unsigned side = 0; step && step->getOpcode() == opcode && side < 2; ++side)
      if (is_given(step->getOperand(side))) return step->getOperand(1 - side);
    return nullptr;
  };
  const Value* scaled = beside_given(index, Instruction::Add);
  const Value* counter = beside_given(scaled ? scaled : index, Instruction::Mul);
  return isa_and_present<PHINode>(counter) && likely[counter].lane == 1;
}

}  // namespace tandem::compiler
