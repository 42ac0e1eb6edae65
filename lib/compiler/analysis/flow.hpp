// A function's control flow as nested acyclic graphs, in which each inner loop is one node.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <map>
#include <vector>

namespace tandem::compiler {

struct FlowNode {
  llvm::BasicBlock* block = nullptr;  // the header, for a loop
  const llvm::Loop* loop = nullptr;
  llvm::SmallVector<llvm::BasicBlock*, 2> targets;  // where its edges lead, in the scope or out of it
  llvm::SmallVector<unsigned, 2> successors;        // the forward edges that stay in the scope
  llvm::SmallVector<unsigned, 2> dominated;         // the nodes whose immediate dominator it is
  unsigned predecessor_count = 0;
  unsigned dominator = 0;
  bool leaves_scope = false;
  bool always_follows_dominator = false;
};

// The body of a loop or of the function. Nodes are in topological order, and those that a node
// dominates come directly after it: code laid out in this order keeps its dominance relation.
struct Scope {
  const llvm::Loop* loop = nullptr;
  std::vector<FlowNode> nodes;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> index;
};

// Reducible, in loop-simplify and LCSSA form, with no switch, no dead block and at most one return.
bool has_normal_flow(llvm::Function& function);

// Needs normal flow.
class Flow {
 public:
  explicit Flow(llvm::Function& function);

  llvm::Function& function() const { return function_; }
  const llvm::LoopInfo& loops() const { return loops_; }
  const Scope& scope(const llvm::Loop* loop) const { return scopes_.at(loop); }
  llvm::ArrayRef<llvm::BasicBlock*> blocks() const { return blocks_; }  // in the order of the scopes
  double likely_runs(const llvm::BasicBlock* block) const;  // a guess, from the depth of its loops

 private:
  void add_scope(const llvm::Loop* loop);

  llvm::Function& function_;
  llvm::LoopInfo loops_;
  std::map<const llvm::Loop*, Scope> scopes_;
  std::vector<llvm::BasicBlock*> blocks_;
};

}  // namespace tandem::compiler
