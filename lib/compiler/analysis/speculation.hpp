// Bounds guards, clamps and index divisions are linear except at a few places in the range. A full tile
// speculates that it holds none of those places and takes no rare path, and gives up if it does.
#pragma once

#include <optional>

#include "compiler/analysis/flow.hpp"

namespace tandem::compiler {

// An operation that is monotonic in one operand, or differs from that operand by something monotonic.
// If its results at the two ends of a tile lie on one piece, so do those between.
struct Piecewise {
  bool is_flat = false;  // constant on each piece; otherwise it follows the operand
  bool is_signed = false;
  bool is_symmetric = false;     // either operand may be the one that moves
  uint64_t length = UINT64_MAX;  // of a piece, where that is known
};

std::optional<Piecewise> as_piecewise(const llvm::Instruction& instruction);

// The side that a branch is marked as hardly ever taking, as the slow paths of builtins are.
std::optional<unsigned> rare_side(const llvm::BranchInst& branch);

using BlockSet = llvm::SmallPtrSet<const llvm::BasicBlock*, 16>;

// The blocks that can only be reached over the rare sides of the branches that `counts` accepts.
BlockSet behind_rare_edges(const Flow& flow, llvm::function_ref<bool(const llvm::BranchInst&)> counts);

// The instructions at which a tile can still give up, and seldom will.
// Sound because nothing has been written before them, so partial tiles can run the same items again.
class SpeculationSites {
 public:
  explicit SpeculationSites(const Flow& flow);

  bool allow(const llvm::Instruction& instruction) const { return sites_.contains(&instruction); }

  // Where both sides move alike, as the counter and the end of a loop over a window do, only a wrap is an
  // edge.
  bool allow_in_step(const llvm::Instruction& comparison) const { return comparisons_.contains(&comparison); }

 private:
  llvm::SmallPtrSet<const llvm::Instruction*, 16> comparisons_;
  llvm::SmallPtrSet<const llvm::Instruction*, 16> sites_;
};

}  // namespace tandem::compiler
