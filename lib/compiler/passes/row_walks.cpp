#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/analysis/address.hpp"
#include "compiler/analysis/shapes.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr unsigned max_loop_size = 48;
constexpr unsigned run_bytes = 32;

// How many iterations fill a run for the loop's row walks; zero if it has none.
unsigned unroll_count(const Loop& loop, const Shapes& likely) {
  unsigned count = 0;
  unsigned size = 0;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      if (++size > max_loop_size || is_per_item(instruction)) return 0;
      Value* pointer = getLoadStorePointerOperand(&instruction);
      if (!pointer || !likely[pointer].is_vector()) continue;
      const int64_t bytes = instruction.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
      const std::optional<Advance> step = advance_in(loop, pointer);
      if (step && !step->adds_run_time_distance && step->constant >= bytes && step->constant <= run_bytes / 2)
        count = std::clamp<unsigned>(bit_floor<unsigned>(run_bytes / step->constant), count, 16);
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

    for (Loop* loop : flow.loops().getLoopsInPreorder()) {
      if (!loop->isInnermost() || group.divergence().splits(loop) || has_vectors_of_its_own(*loop)) continue;
      unsigned count = choices.empty() ? 0 : UINT_MAX;
      for (const Shapes& likely : choices) count = std::min(count, unroll_count(*loop, likely));
      if (count == 0) continue;
      loop->setLoopID(nullptr);
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", count);
      found = true;
    }
  }
  if (!found) return;
  run_llvm_passes(function, "loop-unroll<O2;no-partial;no-peeling;no-upperbound>,simplifycfg");
  drop_hints(function);
  narrow_addresses(function);
  run_llvm_passes(function, "early-cse,adce");
  normalize_flow(function);
}

}  // namespace tandem::compiler
