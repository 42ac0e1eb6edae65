#include "compiler/analysis/waits.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/divergence.hpp"
#include "compiler/ir/primitives.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

// Whether the value is what the exchange's address held a moment ago.
bool is_recent_content(const Value* value, const AtomicCmpXchgInst& exchange) {
  match(value, m_BitCast(m_Value(value)));
  if (const auto* load = dyn_cast<LoadInst>(value))
    return load->getParent() == exchange.getParent() &&
           load->getPointerOperand() == exchange.getPointerOperand();
  const auto* phi = dyn_cast<PHINode>(value);
  return phi && phi->getParent() == exchange.getParent() &&
         match(phi->getIncomingValueForBlock(phi->getParent()),
               m_CombineOr(m_ExtractValue<0>(m_Specific(&exchange)),
                           m_BitCast(m_ExtractValue<0>(m_Specific(&exchange)))));
}

// The innermost loop whose end the value decides, by data or by control. Null if there is none.
const Loop* loop_ended_by(const Instruction& source, const Loop& innermost, const Flow& flow) {
  const Loop* outermost = innermost.getOutermostLoop();
  Divergence effects(flow);
  SmallSetVector<const Instruction*, 16> affected;
  affected.insert(&source);
  for (size_t next = 0; next < affected.size(); ++next) {
    const Instruction* instruction = affected[next];
    for (const User* user : instruction->users())
      if (outermost->contains(cast<Instruction>(user))) affected.insert(cast<Instruction>(user));
    if (!isa<BranchInst>(instruction)) continue;
    effects.split_at(instruction->getParent());
    for (const BasicBlock* block : outermost->blocks())
      if (effects.joins(block)) affected.insert_range(make_pointer_range(block->phis()));
  }
  const Loop* loop = retried_exchange(*source.getParent()) ? innermost.getParentLoop() : &innermost;
  while (loop && !effects.splits(loop)) loop = loop->getParentLoop();
  return loop;
}

}  // namespace

const AtomicCmpXchgInst* retried_exchange(const BasicBlock& block) {
  const Value* source = nullptr;
  BasicBlock* on_success = nullptr;
  BasicBlock* on_failure = nullptr;
  if (!match(block.getTerminator(), m_Br(m_ExtractValue<1>(m_Value(source)), on_success, on_failure)))
    return nullptr;
  const auto* exchange = dyn_cast<AtomicCmpXchgInst>(source);
  const bool retries =
      exchange && exchange->getParent() == &block && on_failure == &block && on_success != &block;
  return retries && is_recent_content(exchange->getCompareOperand(), *exchange) ? exchange : nullptr;
}

SmallVector<Wait, 2> find_waits(const Flow& flow) {
  if (flow.loops().empty()) return {};
  SmallPtrSet<const Loop*, 8> with_barrier;
  SmallPtrSet<const Loop*, 8> with_fence;
  for (const Instruction& instruction : instructions(flow.function())) {
    const bool is_barrier = primitive_of(&instruction) == Primitive::barrier;
    if (!is_barrier && !isa<FenceInst>(instruction)) continue;
    for (const Loop* loop = flow.loops().getLoopFor(instruction.getParent()); loop;
         loop = loop->getParentLoop())
      (is_barrier ? with_barrier : with_fence).insert(loop);
  }

  SmallVector<Wait, 2> waits;
  for (const BasicBlock* block : flow.blocks()) {
    const Loop* innermost = flow.loops().getLoopFor(block);
    if (!innermost || with_barrier.contains(innermost)) continue;
    // A fence makes a loop read even plain memory again.
    const bool has_fence = with_fence.contains(innermost);
    for (const Instruction& access : *block) {
      if (!access.isAtomic() && !access.isVolatile() &&
          !(has_fence && access.mayReadFromMemory() && !isa<FenceInst>(access)))
        continue;
      const Loop* loop = loop_ended_by(access, *innermost, flow);
      if (loop && !with_barrier.contains(loop)) waits.push_back({&access, loop});
    }
  }
  return waits;
}

}  // namespace tandem::compiler
