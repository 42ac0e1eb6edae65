#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/ir/calls.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

bool is_often_idle(const AtomicRMWInst& atomic) {
  const bool is_constant = isa<Constant>(atomic.getValOperand());
  // Such a call may be a way to read, which must stay atomic.
  if (is_constant && !atomic.use_empty()) return false;
  switch (atomic.getOperation()) {
    case AtomicRMWInst::Max:
    case AtomicRMWInst::Min:
    case AtomicRMWInst::UMax:
    case AtomicRMWInst::UMin: return true;
    // A flag is raised or a bit is tested. Where bits are only collected, each is new.
    case AtomicRMWInst::And:
    case AtomicRMWInst::Or: return is_constant || !atomic.use_empty();
    default: return false;
  }
}

bool can_look_first(const AtomicRMWInst& atomic) {
  return atomic.getOrdering() == AtomicOrdering::Monotonic &&
         atomic.getPointerAddressSpace() == global_space &&
         atomic.getType()->getScalarSizeInBits() <= atomic.getDataLayout().getPointerSizeInBits();
}

void look_first(AtomicRMWInst& atomic) {
  IRBuilder<> builder(&atomic);
  LoadInst* seen = builder.CreateAlignedLoad(atomic.getType(), atomic.getPointerOperand(), atomic.getAlign());
  Value* changes = builder.CreateICmpNE(
      buildAtomicRMWValue(atomic.getOperation(), builder, seen, atomic.getValOperand()), seen);
  Instruction* update = SplitBlockAndInsertIfThen(changes, &atomic, false);
  builder.SetInsertPoint(&atomic);
  PHINode* found = atomic.use_empty() ? nullptr : builder.CreatePHI(atomic.getType(), 2);
  atomic.moveBefore(update->getIterator());
  if (!found) return;
  atomic.replaceAllUsesWith(found);
  found->addIncoming(&atomic, atomic.getParent());
  found->addIncoming(seen, seen->getParent());
}

}  // namespace

void skip_idle_atomics(Function& kernel) {
  SmallVector<AtomicRMWInst*> atomics;
  for (Function* function : callees_first(kernel)) {
    for (Instruction& instruction : instructions(function)) {
      if (isa<FenceInst>(instruction)) return;
      if (auto* atomic = dyn_cast<AtomicRMWInst>(&instruction);
          atomic && can_look_first(*atomic) && is_often_idle(*atomic))
        atomics.push_back(atomic);
    }
  }
  for (AtomicRMWInst* atomic : atomics) look_first(*atomic);
}

}  // namespace tandem::compiler
