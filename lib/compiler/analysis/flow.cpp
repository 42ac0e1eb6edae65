#include "compiler/analysis/flow.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/CFG.h>

#include <cmath>

using namespace llvm;

namespace tandem::compiler {
namespace {

FlowNode make_node(BasicBlock* block, const Loop* scope_loop, const LoopInfo& loops) {
  FlowNode node{.block = block};
  if (const Loop* loop = loops.getLoopFor(block); loop != scope_loop) {
    node.loop = loop;
    loop->getUniqueExitBlocks(node.targets);
  } else {
    for (BasicBlock* target : successors(block))
      if (!is_contained(node.targets, target)) node.targets.push_back(target);
  }
  node.leaves_scope =
      scope_loop && any_of(node.targets, [&](BasicBlock* target) { return !scope_loop->contains(target); });
  return node;
}

std::vector<BasicBlock*> topological_order(BasicBlock* first, const Loop* loop, const LoopInfo& loops) {
  std::vector<BasicBlock*> order;
  SmallPtrSet<BasicBlock*, 16> seen{first};
  std::vector<FlowNode> path{make_node(first, loop, loops)};
  while (!path.empty()) {
    if (path.back().targets.empty()) {
      order.push_back(path.back().block);
      path.pop_back();
      continue;
    }
    BasicBlock* target = path.back().targets.pop_back_val();
    if ((!loop || loop->contains(target)) && seen.insert(target).second)
      path.push_back(make_node(target, loop, loops));
  }
  std::ranges::reverse(order);
  return order;
}

Scope make_scope(ArrayRef<BasicBlock*> order, const Loop* loop, const LoopInfo& loops) {
  Scope scope;
  scope.loop = loop;
  for (BasicBlock* block : order) {
    scope.index[block] = scope.nodes.size();
    scope.nodes.push_back(make_node(block, loop, loops));
  }
  auto& nodes = scope.nodes;
  for (auto [index, node] : enumerate(nodes)) {
    if (index != 0) nodes[node.dominator].dominated.push_back(index);
    for (BasicBlock* target : node.targets) {
      const unsigned successor = scope.index.lookup(target);
      if (successor == 0) continue;
      node.successors.push_back(successor);
      unsigned common = index;
      if (nodes[successor].predecessor_count++ != 0) {
        for (unsigned other = nodes[successor].dominator; other != common;) {
          unsigned& later = other > common ? other : common;
          later = nodes[later].dominator;
        }
      }
      nodes[successor].dominator = common;
    }
  }
  return scope;
}

std::vector<BasicBlock*> dominator_tree_order(const Scope& scope) {
  std::vector<BasicBlock*> order;
  SmallVector<unsigned> pending{0};
  while (!pending.empty()) {
    const FlowNode& node = scope.nodes[pending.pop_back_val()];
    order.push_back(node.block);
    pending.append(node.dominated.rbegin(), node.dominated.rend());
  }
  return order;
}

void mark_followers(Scope& scope) {
  const unsigned end = scope.nodes.size();
  std::vector<unsigned> post_dominator(end, end);
  for (unsigned index = end; index-- != 0;) {
    const FlowNode& node = scope.nodes[index];
    if (node.leaves_scope || node.successors.empty()) continue;
    unsigned common = node.successors.front();
    for (unsigned other : node.successors) {
      while (other != common) {
        unsigned& earlier = other < common ? other : common;
        earlier = post_dominator[earlier];
      }
    }
    post_dominator[index] = common;
    if (common != end && scope.nodes[common].dominator == index)
      scope.nodes[common].always_follows_dominator = true;
  }
}

}  // namespace

bool has_normal_flow(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  ReversePostOrderTraversal<const Function*> order(&function);
  const auto is_plain = [&](const BasicBlock& block) {
    return isa<BranchInst, ReturnInst>(block.getTerminator()) && dominators.isReachableFromEntry(&block);
  };
  const auto is_simple = [&](const Loop* loop) {
    return loop->isLoopSimplifyForm() && loop->isLCSSAForm(dominators);
  };
  return all_of(function, is_plain) &&
         count_if(function, [](const BasicBlock& block) { return succ_empty(&block); }) <= 1 &&
         !containsIrreducibleCFG<const BasicBlock*>(order, loops) &&
         all_of(loops.getLoopsInPreorder(), is_simple);
}

Flow::Flow(Function& function) : function_(function), loops_(DominatorTree(function)) { add_scope(nullptr); }

double Flow::likely_runs(const BasicBlock* block) const {
  constexpr double iterations_per_loop = 16;
  return std::pow(iterations_per_loop, loops_.getLoopDepth(block));
}

void Flow::add_scope(const Loop* loop) {
  BasicBlock* first = loop ? loop->getHeader() : &function_.getEntryBlock();
  const Scope draft = make_scope(topological_order(first, loop, loops_), loop, loops_);
  Scope& scope = scopes_[loop] = make_scope(dominator_tree_order(draft), loop, loops_);
  mark_followers(scope);
  for (const FlowNode& node : scope.nodes) {
    if (node.loop)
      add_scope(node.loop);
    else
      blocks_.push_back(node.block);
  }
}

}  // namespace tandem::compiler
