#include "compiler/analysis/divergence.hpp"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace tandem::compiler {

bool Divergence::split_at(const BasicBlock* block) {
  if (!splitting_blocks_.insert(block).second) return false;
  const Scope& scope = flow_.scope(flow_.loops().getLoopFor(block));
  spread(scope, scope.index.at(block));
  return true;
}

Divergence Divergence::on_the_way_to(ArrayRef<CallInst*> calls) const {
  Divergence result(flow_);
  result.ignored_.insert_range(flow_.blocks());
  SmallVector<const BasicBlock*> pending;
  for (const CallInst* call : calls) pending.push_back(call->getParent());
  while (!pending.empty())
    if (const BasicBlock* block = pending.pop_back_val(); result.ignored_.erase(block))
      append_range(pending, predecessors(block));
  for (const BasicBlock* block : flow_.blocks())
    if (splits(block)) result.split_at(block);
  return result;
}

bool Divergence::runs_together(const BasicBlock* block) const {
  for (const Loop* loop = flow_.loops().getLoopFor(block);; loop = loop->getParentLoop()) {
    const Scope& scope = flow_.scope(loop);
    if (is_conditional(scope.nodes[scope.index.at(block)])) return false;
    if (!loop) return true;
    if (splits(loop)) return false;
    block = loop->getHeader();
  }
}

// Follows the paths out of a splitting node until only one is left. Each path carries the last node
// that it alone passed; a node that is reached under two such labels is a join.
void Divergence::spread(const Scope& scope, unsigned from) {
  std::map<unsigned, unsigned> labels;
  const auto counts = [&](unsigned index) { return !ignored_.contains(scope.nodes[index].block); };
  const auto leaves = [&](const FlowNode& node) {
    return node.leaves_scope && any_of(node.targets, [&](const BasicBlock* target) {
             return !ignored_.contains(target) && !scope.loop->contains(target);
           });
  };
  for (unsigned successor : make_filter_range(scope.nodes[from].successors, counts))
    labels[successor] = successor;
  bool some_left = leaves(scope.nodes[from]);
  while (labels.size() > (some_left ? 0 : 1)) {
    const auto [index, label] = *labels.begin();
    labels.erase(labels.begin());
    const FlowNode& node = scope.nodes[index];
    conditional_.insert(&node);
    some_left |= leaves(node);
    for (unsigned successor : make_filter_range(node.successors, counts)) {
      unsigned& known = labels.try_emplace(successor, label).first->second;
      if (known == label) continue;
      known = successor;
      joins_.insert(scope.nodes[successor].block);
    }
  }
  if (some_left) split_loop(scope.loop);
}

void Divergence::split_loop(const Loop* loop) {
  if (!splitting_loops_.insert(loop).second) return;
  const Scope& outer = flow_.scope(loop->getParentLoop());
  const unsigned index = outer.index.at(loop->getHeader());
  joins_.insert_range(outer.nodes[index].targets);
  spread(outer, index);
}

}  // namespace tandem::compiler
