#include "compiler/analysis/lane_pattern.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

constexpr unsigned max_depth = 6;

bool repeats_with_round_ids(const BinaryOperator& step) {
  if (step.isIntDivRem()) return match(step.getOperand(1), m_Power2());
  if (step.getOpcode() == Instruction::Sub || match(&step, m_AddLike(m_Value(), m_Value()))) return true;
  return isa<ConstantInt>(step.getOperand(1));
}

// The value in one lane, were all that the lanes share zero. Null if that says nothing about other vectors.
Constant* in_lane(const Value* value, int64_t lane, const Shapes& likely, unsigned depth) {
  Type* type = Type::getInt64Ty(value->getContext());
  if (const auto* constant = dyn_cast<ConstantInt>(value))
    return ConstantInt::getSigned(type, constant->getValue().trySExtValue().value_or(0));
  const Stride stride = likely[value].lane;
  if (stride && !match(value, m_AddLike(m_Value(), m_ConstantInt())))
    return ConstantInt::get(type, static_cast<uint64_t>(*stride) * lane);
  const auto* step = dyn_cast<Instruction>(value);
  if (!step || depth == max_depth) return nullptr;
  const auto operand = [&](unsigned index) {
    return in_lane(step->getOperand(index), lane, likely, depth + 1);
  };
  if (isa<FreezeInst, TruncInst, ZExtInst, SExtInst>(step)) return operand(0);
  if (!isa<BinaryOperator>(step) || !repeats_with_round_ids(*cast<BinaryOperator>(step))) return nullptr;
  Constant* left = operand(0);
  Constant* right = left ? operand(1) : nullptr;
  const unsigned opcode = match(step, m_AddLike(m_Value(), m_Value())) ? Instruction::Add : step->getOpcode();
  return right ? ConstantFoldBinaryOpOperands(opcode, left, right, step->getDataLayout()) : nullptr;
}

}  // namespace

LanePattern lane_pattern(const Value* index, unsigned width, const Shapes& likely) {
  // Well away from zero, below which a quotient rounds the other way.
  constexpr int64_t first_id = 1024;
  LanePattern pattern;
  const ConstantInt* first = nullptr;
  for (int64_t lane = 0; lane < width; ++lane) {
    const auto* value = dyn_cast_or_null<ConstantInt>(in_lane(index, first_id + lane, likely, 0));
    if (!value) return {};
    if (!first) first = value;
    pattern.push_back((value->getValue() - first->getValue()).getSExtValue());
  }
  return pattern;
}

}  // namespace tandem::compiler
