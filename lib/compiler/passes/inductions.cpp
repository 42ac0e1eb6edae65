#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Dominators.h>

#include "compiler/ir/primitives.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// The additions that lead from the phi to its next value, last first. Empty if there is more to it.
SmallVector<Instruction*, 2> steps_of(PHINode& phi, const Loop& loop) {
  SmallVector<Instruction*, 2> steps;
  for (Value* value = phi.getIncomingValueForBlock(loop.getLoopLatch()); value != &phi;) {
    auto* step = dyn_cast<Instruction>(value);
    if (!step || !loop.contains(step)) return {};
    steps.push_back(step);
    if (isa<GetElementPtrInst>(step) ||
        (step->getOpcode() == Instruction::Add && loop.isLoopInvariant(step->getOperand(1))))
      value = step->getOperand(0);
    else if (step->getOpcode() == Instruction::Add && loop.isLoopInvariant(step->getOperand(0)))
      value = step->getOperand(1);
    else
      return {};
  }
  return steps;
}

void split(PHINode& phi, const Loop& loop) {
  Value* start = phi.getIncomingValueForBlock(loop.getLoopPreheader());
  const auto steps = steps_of(phi, loop);
  const bool is_pointer = phi.getType()->isPointerTy();
  if (steps.empty() || (!is_pointer && isa<Constant>(start))) return;

  IRBuilder<> builder(&phi);
  PHINode* distance = builder.CreatePHI(is_pointer ? word_type(builder) : phi.getType(), 2);
  Value* next = distance;
  for (Instruction* step : reverse(steps)) {
    builder.SetInsertPoint(step);
    Value* amount = is_pointer ? emitGEPOffset(&builder, step->getDataLayout(), step, true)
                               : step->getOperand(loop.isLoopInvariant(step->getOperand(1)) ? 1 : 0);
    next = builder.CreateAdd(next, amount);
  }
  distance->addIncoming(Constant::getNullValue(distance->getType()), loop.getLoopPreheader());
  distance->addIncoming(next, loop.getLoopLatch());
  builder.SetInsertPoint(loop.getHeader()->getFirstInsertionPt());
  phi.replaceAllUsesWith(is_pointer ? builder.CreatePtrAdd(start, distance)
                                    : builder.CreateAdd(start, distance));
  phi.eraseFromParent();
}

}  // namespace

void split_inductions(Function& function) {
  const LoopInfo loops{DominatorTree(function)};
  const auto barriers = calls_of(function, Primitive::barrier);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    // An integer keeps its stride unaided, except in the memory that takes it across a barrier.
    const bool has_barrier =
        any_of(barriers, [&](const CallInst* barrier) { return loop->contains(barrier); });
    for (PHINode* phi : to_vector(make_pointer_range(loop->getHeader()->phis())))
      if (has_barrier || phi->getType()->isPointerTy()) split(*phi, *loop);
  }
}

}  // namespace tandem::compiler
