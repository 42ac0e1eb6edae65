#include "compiler/cpu/vectorize/loop_copies.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr size_t max_copied_instructions = 1200;

}  // namespace

bool is_on_every_round(const Scope& loop, unsigned node) {
  unsigned on_the_way = loop.index.at(loop.loop->getLoopLatch());
  while (on_the_way > node) on_the_way = loop.nodes[on_the_way].dominator;
  return on_the_way == node;
}

bool deserves_unmasked_copy(const Scope& loop, const TileAnalysis& analysis, const Tile& tile,
                            const VectorUnit& unit) {
  if (unit.has_mask_registers() || !loop.loop->isInnermost()) return false;
  const bool splits = analysis.shapes.divergence().splits(loop.loop);
  bool gains = splits;
  bool has_had_effect = false;
  size_t instructions = 0;
  for (auto [index, node] : enumerate(loop.nodes)) {
    for (const Instruction& each : *node.block) {
      instructions += analysis.shapes[&each].is_vector() ? tile.parts : 1;
      gains |= each.mayReadOrWriteMemory() && analysis.shapes[&each].is_vector();
      has_had_effect |= each.mayHaveSideEffects();
    }
    if (instructions > max_copied_instructions) return false;
    if (!splits || !loop.loop->isLoopExiting(node.block)) continue;
    const bool repeats_round =
        analysis.shapes.divergence().splits(node.block) && !loop.loop->isLoopLatch(node.block);
    if (!is_on_every_round(loop, index) || (repeats_round && has_had_effect)) return false;
  }
  return gains;
}

}  // namespace tandem::compiler
