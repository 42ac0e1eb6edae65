#include "compiler/ptx/lane_masks.hpp"

#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/primitives.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler::gpu {

bool structure_flow(Function& function) {
  normalize_flow(function);
  {
    const DominatorTree dominators(function);
    const PostDominatorTree post_dominators(function);
    const LoopInfo loops(dominators);
    const auto is_reached_by_all = [&](const CallInst* call) {
      return !loops.getLoopFor(call->getParent()) &&
             post_dominators.dominates(call->getParent(), &function.front());
    };
    if (all_of(calls_where(function, is_collective), is_reached_by_all)) return false;
  }
  run_llvm_passes(function, "unify-loop-exits,structurizecfg,loop-simplify");
  return true;
}

Value* vote(IRBuilder<>& builder, Value* mask, Value* condition) {
  return builder.CreateAnd(builder.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {mask, condition}),
                           mask);
}

LaneMasks::LaneMasks(Function& function, Value* at_entry)
    : dominators_(function), post_dominators_(function), loops_(dominators_) {
  masks_[&function.front()] = at_entry;
}

Value* LaneMasks::of(BasicBlock& block) {
  if (Value* known = masks_.lookup(&block)) return known;
  if (loops_.isLoopHeader(&block)) return of_header(block);
  // All that were at a block meet again at the next one, in the same round, that none of them can avoid.
  const Loop* loop = loops_.getLoopFor(&block);
  for (const DomTreeNode* node = dominators_.getNode(&block)->getIDom(); node; node = node->getIDom()) {
    BasicBlock* earlier = node->getBlock();
    if (loop && !loop->contains(earlier)) break;
    if (loops_.getLoopFor(earlier) != loop || !post_dominators_.dominates(&block, earlier)) continue;
    Value* mask = of(*earlier);
    return masks_[&block] = mask;
  }
  BasicBlock* only = block.getSinglePredecessor();
  // Only a loop that never ends is left without structure.
  Value* mask =
      only ? of_edge(*only, block)
           : IRBuilder<>(&block, block.getFirstInsertionPt()).CreateIntrinsic(Intrinsic::nvvm_activemask, {});
  return masks_[&block] = mask;
}

Value* LaneMasks::of_header(BasicBlock& header) {
  IRBuilder<> builder(&header.front());
  PHINode* mask = builder.CreatePHI(builder.getInt32Ty(), 2);
  masks_[&header] = mask;
  for (BasicBlock* from : predecessors(&header)) mask->addIncoming(of_edge(*from, header), from);
  return mask;
}

Value* LaneMasks::of_edge(BasicBlock& from, const BasicBlock& to) {
  Value* mask = of(from);
  auto* branch = cast<BranchInst>(from.getTerminator());
  if (branch->isUnconditional()) return mask;
  IRBuilder<> builder(branch);
  Value* condition = branch->getCondition();
  return vote(builder, mask, branch->getSuccessor(0) == &to ? condition : builder.CreateNot(condition));
}

}  // namespace tandem::compiler::gpu
