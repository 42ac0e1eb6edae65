#include "compiler/passes/liberties.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "compiler/ir/calls.hpp"
#include "compiler/ir/contraction.hpp"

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

}  // namespace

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
