// Where work-items that run in step take different paths, and where they meet again.
#pragma once

#include "compiler/analysis/flow.hpp"

namespace tandem::compiler {

class Divergence {
 public:
  explicit Divergence(const Flow& flow) : flow_(flow) {}

  // The same among the items that can still reach one of the calls. Those that head for the end do not count.
  Divergence on_the_way_to(llvm::ArrayRef<llvm::CallInst*> calls) const;

  // Records that the items may disagree at the branch that ends `block`. False if that was known.
  bool split_at(const llvm::BasicBlock* block);

  bool any() const { return !splitting_blocks_.empty(); }
  bool splits(const llvm::BasicBlock* block) const { return splitting_blocks_.contains(block); }

  // Items may leave it in different iterations or by different exits.
  bool splits(const llvm::Loop* loop) const { return splitting_loops_.contains(loop); }

  // Items may arrive over different edges or at different times, so its phis differ between them.
  bool joins(const llvm::BasicBlock* block) const { return joins_.contains(block); }

  // Of the items that entered the scope, perhaps only some reach the node.
  bool is_conditional(const FlowNode& node) const { return conditional_.contains(&node); }

  // Whenever one item runs the block, all do.
  bool runs_together(const llvm::BasicBlock* block) const;

 private:
  void spread(const Scope& scope, unsigned from);
  void split_loop(const llvm::Loop* loop);

  const Flow& flow_;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 16> ignored_;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> splitting_blocks_;
  llvm::SmallPtrSet<const llvm::Loop*, 4> splitting_loops_;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> joins_;
  llvm::SmallPtrSet<const FlowNode*, 8> conditional_;
};

}  // namespace tandem::compiler
