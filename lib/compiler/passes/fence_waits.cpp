#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/waits.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {

void fence_waits(Function& kernel) {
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
  for (Instruction* write : writes) IRBuilder<>(write).CreateFence(AtomicOrdering::Release);
  for (const Wait& wait : waits) {
    SmallVector<BasicBlock*> exits;
    wait.loop->getUniqueExitBlocks(exits);
    for (BasicBlock* exit : exits)
      IRBuilder<>(exit, exit->getFirstInsertionPt()).CreateFence(AtomicOrdering::Acquire);
  }
}

}  // namespace tandem::compiler
