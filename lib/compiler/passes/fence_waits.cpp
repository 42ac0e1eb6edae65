#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/waits.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

bool is_in(unsigned space, const Instruction* access) {
  return isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(access) &&
         access->getOperand(isa<StoreInst>(access) ? 1 : 0)->getType()->getPointerAddressSpace() == space;
}

}  // namespace

void fence_waits(Function& kernel) { fence_waits_with(kernel, SyncScope::System); }

void fence_waits_with(Function& kernel, SyncScope::ID local_scope) {
  SmallVector<Instruction*> writes;
  bool watches = false;
  for (Function* function : callees_first(kernel)) {
    for (Instruction& each : instructions(function)) {
      if (isa<FenceInst>(each) || (!each.isAtomic() && !each.isVolatile())) continue;
      watches |= !each.use_empty();
      if (!isa<LoadInst>(each)) writes.push_back(&each);
    }
  }
  if (!watches || !has_loops(kernel)) return;
  normalize_flow(kernel);
  const Flow flow(kernel);
  const SmallVector<Wait, 2> waits = find_waits(flow);
  if (waits.empty()) return;
  // Only a write to local memory, and so by the work-group, can end a wait there.
  const auto scope_of = [&](const Instruction* access) {
    return is_in(local_space, access) ? local_scope : SyncScope::ID{SyncScope::System};
  };
  const bool are_local = all_of(waits, [](const Wait& wait) { return is_in(local_space, wait.access); });
  for (Instruction* write : writes) {
    if (!are_local || !is_in(global_space, write))
      IRBuilder<>(write).CreateFence(AtomicOrdering::Release, scope_of(write));
  }
  for (const Wait& wait : waits) {
    SmallVector<BasicBlock*> exits;
    wait.loop->getUniqueExitBlocks(exits);
    for (BasicBlock* exit : exits)
      IRBuilder<>(exit, exit->getFirstInsertionPt())
          .CreateFence(AtomicOrdering::Acquire, scope_of(wait.access));
  }
}

}  // namespace tandem::compiler
