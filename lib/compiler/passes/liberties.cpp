#include "compiler/passes/liberties.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/calls.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

using Steps = SmallSetVector<Instruction*, 8>;

Steps steps_of_reductions(Function& function) {
  const LoopInfo loops{DominatorTree(function)};
  Steps steps;
  for (Loop* loop : loops.getLoopsInPreorder()) {
    size_t next = steps.size();
    for (PHINode& phi : loop->getHeader()->phis()) {
      RecurrenceDescriptor found;
      if (loop->isInnermost() && phi.getType()->isFloatingPointTy() &&
          RecurrenceDescriptor::isReductionPHI(&phi, loop, found))
        steps.insert(&phi);
    }
    for (; next < steps.size(); ++next)
      for (User* user : steps[next]->users())
        if (loop->contains(cast<Instruction>(user))) steps.insert(cast<Instruction>(user));
  }
  return steps;
}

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

void settle_liberties(Function& function) {
  const auto has_liberties = [](const Instruction& each) {
    return isa<FPMathOperator>(each) && each.getFastMathFlags().any();
  };
  if (none_of(instructions(function), has_liberties)) return;
  contract_sums(function, false);
  const Steps reorderable = is_callee(function) ? Steps() : steps_of_reductions(function);
  for (Instruction& each : make_filter_range(instructions(function), has_liberties)) {
    each.setHasAllowContract(false);
    each.setHasAllowReciprocal(false);
    each.setHasApproxFunc(false);
    if (!reorderable.contains(&each)) each.setHasAllowReassoc(false);
  }
}

bool may_reorder(const Function& function) {
  return any_of(instructions(function),
                [](const Instruction& each) { return isa<FPMathOperator>(each) && each.hasAllowReassoc(); });
}

// The last step of a vectorized sum keeps its flag, without which it would be made lane by lane.
void forbid_reordering(Function& function) {
  for (Instruction& each : instructions(function)) {
    const auto* call = dyn_cast<IntrinsicInst>(&each);
    const bool ends_sum = call && is_contained({Intrinsic::vector_reduce_fadd, Intrinsic::vector_reduce_fmul},
                                               call->getIntrinsicID());
    if (isa<FPMathOperator>(each) && !ends_sum) each.setHasAllowReassoc(false);
  }
}

}  // namespace tandem::compiler
