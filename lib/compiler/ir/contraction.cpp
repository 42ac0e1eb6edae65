#include "compiler/ir/contraction.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace tandem::compiler {
namespace {

Instruction* lone_product(Value* operand, const Instruction& sum, bool is_permitted) {
  auto* product = dyn_cast<Instruction>(operand);
  const bool fits = product && product->getOpcode() == Instruction::FMul && product->hasOneUse() &&
                    product->getParent() == sum.getParent();
  return fits && (is_permitted || (sum.hasAllowContract() && product->hasAllowContract())) ? product
                                                                                           : nullptr;
}

void contract_sum(Instruction& sum, bool is_permitted) {
  const unsigned side = lone_product(sum.getOperand(0), sum, is_permitted) ? 0 : 1;
  Instruction* product = lone_product(sum.getOperand(side), sum, is_permitted);
  if (!product) return;
  IRBuilder<> builder(&sum);
  builder.setFastMathFlags(sum.getFastMathFlags() & product->getFastMathFlags());
  Value* operands[] = {product->getOperand(0), product->getOperand(1), sum.getOperand(1 - side)};
  if (sum.getOpcode() == Instruction::FSub) {
    Value*& subtracted = operands[side == 0 ? 2 : 0];
    subtracted = builder.CreateFNeg(subtracted);
  }
  sum.replaceAllUsesWith(builder.CreateIntrinsic(sum.getType(), Intrinsic::fmuladd, operands));
  sum.eraseFromParent();
  product->eraseFromParent();
}

}  // namespace

void contract_sums(Function& function, bool is_permitted) {
  std::vector<Instruction*> sums;
  for (Instruction& each : instructions(function)) {
    if (each.getOpcode() == Instruction::FAdd || each.getOpcode() == Instruction::FSub) sums.push_back(&each);
  }
  for (Instruction* sum : sums) contract_sum(*sum, is_permitted);
  // Left to the code generator, the choice could differ between the variants of a kernel.
  for (Instruction& each : instructions(function)) {
    if (isa<FPMathOperator>(each) && !each.hasAllowReassoc()) each.setHasAllowContract(false);
  }
}

}  // namespace tandem::compiler
