#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/passes/evolution.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"
#include "compiler/vectorize/primitives.hpp"
#include "compiler/vectorize/shapes.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr unsigned max_loop_size = 48;
constexpr unsigned run_bytes = 32;

// By how many bytes the address moves with each iteration, not minding wrap-around: this only guides a
// choice.
std::optional<int64_t> step_of(const SCEV* value, const Loop& loop, ScalarEvolution& evolution) {
  if (evolution.isLoopInvariant(value, &loop)) return 0;
  if (isa<SCEVCastExpr>(value)) return step_of(value->operands().front(), loop, evolution);
  if (const auto* recurrence = dyn_cast<SCEVAddRecExpr>(value)) {
    const auto* step = dyn_cast<SCEVConstant>(recurrence->getStepRecurrence(evolution));
    return step ? step->getAPInt().trySExtValue() : std::nullopt;
  }
  if (!isa<SCEVAddExpr, SCEVMulExpr>(value)) return std::nullopt;
  const bool multiplies = isa<SCEVMulExpr>(value);
  uint64_t result = multiplies ? 1 : 0;
  for (const SCEV* operand : value->operands()) {
    const auto* factor = multiplies ? dyn_cast<SCEVConstant>(operand) : nullptr;
    const auto step = factor ? factor->getAPInt().trySExtValue() : step_of(operand, loop, evolution);
    if (!step) return std::nullopt;
    result = multiplies ? result * *step : result + *step;
  }
  return result;
}

// How many iterations fill a run for the loop's row walks; zero if it has none.
unsigned unroll_count(const Loop& loop, const Shapes& likely, ScalarEvolution& evolution) {
  unsigned count = 0;
  unsigned size = 0;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      if (++size > max_loop_size || is_per_item(instruction)) return 0;
      Value* pointer = getLoadStorePointerOperand(&instruction);
      if (!pointer || !likely[pointer].is_vector()) continue;
      const int64_t bytes = instruction.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
      const auto step = step_of(evolution.getSCEV(pointer), loop, evolution);
      if (step >= bytes && step <= run_bytes / 2)
        count = std::clamp<unsigned>(bit_floor<unsigned>(run_bytes / *step), count, 16);
    }
  }
  return count;
}

}  // namespace

void unroll_row_walks(Function& function) {
  bool found = false;
  {
    const Flow flow(function);
    if (flow.loops().empty()) return;
    // If some dimension has no row walk, the lanes can follow that one.
    const Shapes group = Shapes::of_group(flow);
    SmallVector<Shapes, 2> choices;
    for (unsigned dimension : dimensions_used(function))
      choices.push_back(Shapes::likely(flow, {.lane_dimension = dimension, .width = 16}));

    Evolution evolution(function);
    for (Loop* loop : evolution.loops.getLoopsInPreorder()) {
      if (!loop->isInnermost() || group.divergence().splits(flow.loops().getLoopFor(loop->getHeader())))
        continue;
      unsigned count = choices.empty() ? 0 : UINT_MAX;
      for (const Shapes& likely : choices)
        count = std::min(count, unroll_count(*loop, likely, evolution.scalars));
      if (count == 0) continue;
      loop->setLoopID(nullptr);
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", count);
      found = true;
    }
  }
  if (!found) return;
  run_llvm_passes(function, "loop-unroll<O2;no-partial;no-peeling;no-upperbound>,simplifycfg,early-cse");
  normalize_flow(function);
}

}  // namespace tandem::compiler
