#include "compiler/cpu/wide_indices.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "compiler/analysis/evolution.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr size_t max_accesses = 64;  // LLVM's strength reduction is slow on more

GetElementPtrInst* narrowed_step_of(Instruction& access) {
  auto* step = dyn_cast_or_null<GetElementPtrInst>(getLoadStorePointerOperand(&access));
  while (step && step->hasAllConstantIndices()) step = dyn_cast<GetElementPtrInst>(step->getPointerOperand());
  return step && step->hasMetadata(narrowed_metadata) && isa<SExtInst>(step->getOperand(1)) ? step : nullptr;
}

void widen_in(const Loop& loop, Evolution& analyses) {
  ScalarEvolution& evolution = analyses.scalars;
  SmallSetVector<GetElementPtrInst*, 16> steps;
  for (BasicBlock* block : loop.blocks()) {
    if (!analyses.dominators.dominates(block, loop.getLoopLatch())) continue;
    for (Instruction& access : *block) {
      GetElementPtrInst* step = narrowed_step_of(access);
      if (step && step->getParent() == block && loop.isLoopInvariant(step->getPointerOperand()))
        steps.insert(step);
    }
  }
  if (steps.size() > max_accesses) return;
  SCEVExpander expander(evolution, "index");
  for (GetElementPtrInst* step : steps) {
    auto* index = cast<SExtInst>(step->getOperand(1));
    const auto* walk = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(index->getOperand(0)));
    if (!walk || walk->getLoop() != &loop || !walk->isAffine() || !expander.isSafeToExpandAt(walk, step))
      continue;
    // Opaque, or the expander would repeat the sums in the outer loops.
    const auto wide = [&](const SCEV* value) {
      Instruction* before = loop.getLoopPreheader()->getTerminator();
      return evolution.getSignExtendExpr(
          isa<SCEVConstant>(value)
              ? value
              : evolution.getUnknown(expander.expandCodeFor(value, value->getType(), before)),
          index->getType());
    };
    const SCEV* counted =
        evolution.getAddRecExpr(wide(walk->getStart()), wide(walk->getOperand(1)), &loop, SCEV::FlagAnyWrap);
    step->setOperand(1, expander.expandCodeFor(counted, index->getType(), step));
  }
}

}  // namespace

void widen_indices(Function& function) {
  if (!has_loops(function)) return;
  run_llvm_passes(function, "loop-simplify");
  Evolution analyses(function);
  for (const Loop* loop : analyses.loops.getLoopsInPreorder())
    if (loop->isInnermost() && loop->getLoopPreheader() && loop->getLoopLatch()) widen_in(*loop, analyses);
}

}  // namespace tandem::compiler
