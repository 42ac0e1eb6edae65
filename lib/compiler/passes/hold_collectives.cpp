// In `for (;;) if (key == first) { n = sub_group_non_uniform_reduce_add(1); break; }` the call cannot lead
// back into the loop, so to LLVM it comes after it, where the work-items of all iterations have met again. An
// edge to the loop's start that is never taken keeps it where its author put it.
#include "compiler/passes/hold_collectives.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

#include <set>

#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// Those that reach a collective, directly or not.
MapVector<Function*, SmallVector<CallInst*>> find_calls(llvm::Module& module) {
  SmallVector<Function*> pending;
  for (Function& function : module) {
    StringRef name = function.getName();
    if (name.consume_front("__tandem_sub_group_") && !is_contained({"size", "id", "lane"}, name))
      pending.push_back(&function);
  }
  MapVector<Function*, SmallVector<CallInst*>> calls;
  while (!pending.empty()) {
    for (User* user : pending.pop_back_val()->users()) {
      auto* call = cast<CallInst>(user);
      if (!calls.contains(call->getFunction())) pending.push_back(call->getFunction());
      calls[call->getFunction()].push_back(call);
    }
  }
  return calls;
}

bool precedes(const DebugLoc& a, const DebugLoc& b) {
  return a && b && a->getFile() == b->getFile() &&
         std::pair(a.getLine(), a.getCol()) < std::pair(b.getLine(), b.getCol());
}

class SourceLoops {
 public:
  explicit SourceLoops(Function& function) : dominators_(function), loops_(dominators_) {
    for (auto [position, block] : enumerate(function)) positions_[&block] = position;
  }

  // The headers of the loops that hold the call in the source, but not in the flow.
  SmallVector<BasicBlock*> left_at(const CallInst& call) const {
    SmallVector<BasicBlock*> headers;
    for (const Loop* loop : loops_.getLoopsInPreorder())
      if (encloses(*loop, call) && !repeats(*loop, call.getParent())) headers.push_back(loop->getHeader());
    return headers;
  }

 private:
  // Blocks stand in the order of the source, and the last one of a loop leads to its start.
  bool encloses(const Loop& loop, const CallInst& call) const {
    if (!dominators_.dominates(loop.getHeader(), call.getParent())) return false;
    const unsigned at = positions_.at(call.getParent());
    if (at < positions_.at(loop.getHeader())) return false;
    const auto is_later = [&](const BasicBlock* block) { return at <= positions_.at(block); };
    if (any_of(loop.blocks(), is_later) ||
        any_of(predecessors(loop.getHeader()), [&](const BasicBlock* block) {
          return !dominators_.isReachableFromEntry(block) && is_later(block);
        }))
      return true;
    if (!needs_lines_for_loops(*call.getFunction())) return false;
    const Loop::LocRange range = loop.getLocRange();
    return precedes(range.getStart(), call.getDebugLoc()) && precedes(call.getDebugLoc(), range.getEnd());
  }

  // Clang leaves a scope through one block, which switches on a number that each way out has stored.
  static bool repeats(const Loop& loop, const BasicBlock* from) {
    std::set<std::pair<const BasicBlock*, const StoreInst*>> seen;
    SmallVector<std::pair<const BasicBlock*, const StoreInst*>> pending{{from, nullptr}};
    while (!pending.empty()) {
      auto [block, way_out] = pending.pop_back_val();
      if (!loop.contains(block) || !seen.emplace(block, way_out).second) continue;
      const auto* last = dyn_cast_or_null<StoreInst>(block->getTerminator()->getPrevNode());
      if (last) way_out = isa<ConstantInt>(last->getValueOperand()) ? last : nullptr;
      SmallVector<const BasicBlock*> next(successors(block));
      if (const auto* choice = dyn_cast<SwitchInst>(block->getTerminator());
          choice && way_out &&
          getLoadStorePointerOperand(choice->getCondition()) == way_out->getPointerOperand())
        next = {choice->findCaseValue(cast<ConstantInt>(way_out->getValueOperand()))->getCaseSuccessor()};
      if (is_contained(next, loop.getHeader())) return true;
      for (const BasicBlock* each : next) pending.emplace_back(each, way_out);
    }
    return false;
  }

  DominatorTree dominators_;
  LoopInfo loops_;
  DenseMap<const BasicBlock*, unsigned> positions_;
};

// No pass can tell that an empty ballot is zero until it is widened.
void add_edge_after(CallInst& call, BasicBlock& header) {
  BasicBlock* block = call.getParent();
  BasicBlock* rest = block->splitBasicBlock(call.getNextNode());
  block->getTerminator()->eraseFromParent();
  IRBuilder<> builder(block);
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  CallInst* votes =
      builder.CreateCall(call.getModule()->getOrInsertFunction("__tandem_sub_group_ballot",
                                                               builder.getInt64Ty(), builder.getInt1Ty()),
                         builder.getFalse());
  votes->setConvergent();
  builder.CreateCondBr(builder.CreateIsNull(votes), rest, &header);
  for (PHINode& phi : header.phis()) phi.addIncoming(&phi, block);
}

}  // namespace

void hold_collectives_in_loops(llvm::Module& module) {
  for (const auto& [function, calls] : find_calls(module)) {
    if (!function->hasFnAttribute(source_order_attribute)) continue;
    const SourceLoops loops(*function);
    SmallVector<std::pair<CallInst*, BasicBlock*>> edges;
    for (CallInst* call : calls)
      for (BasicBlock* header : loops.left_at(*call)) edges.emplace_back(call, header);
    for (const auto& [call, header] : edges) add_edge_after(*call, *header);
  }
}

}  // namespace tandem::compiler
