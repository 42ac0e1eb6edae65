// Which lanes of a warp run a block together. The hardware may let lanes drift apart and tells only who
// happens to be there, so each kernel works it out, with a vote at each branch on the way.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

namespace tandem::compiler::gpu {

// Gives the function the flow that LaneMasks needs for its collectives: branches that nest, and loops that
// are left at their ends. Returns false if it had that already.
bool structure_flow(llvm::Function& function);

// The bits of the lanes in `mask` for which the condition holds.
llvm::Value* vote(llvm::IRBuilder<>& builder, llvm::Value* mask, llvm::Value* condition);

// The flow must not change while this lives.
class LaneMasks {
 public:
  LaneMasks(llvm::Function& function, llvm::Value* at_entry);

  llvm::Value* of(llvm::BasicBlock& block);

 private:
  llvm::Value* of_header(llvm::BasicBlock& header);
  llvm::Value* of_edge(llvm::BasicBlock& from, const llvm::BasicBlock& to);

  llvm::DominatorTree dominators_;
  llvm::PostDominatorTree post_dominators_;
  llvm::LoopInfo loops_;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::Value*> masks_;
};

}  // namespace tandem::compiler::gpu
