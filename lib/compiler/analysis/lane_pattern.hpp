// An index such as `id / 2`, `id % 4` or `id ^ 1` has no stride, but the same pattern in every vector whose
// first id is round.
#pragma once

#include "compiler/analysis/shapes.hpp"

namespace tandem::compiler {

using LanePattern = llvm::SmallVector<int64_t, 0>;

// Each lane's distance from the first, or nothing. A guess, like the shapes that it is made from.
LanePattern lane_pattern(const llvm::Value* index, unsigned width, const Shapes& likely);

}  // namespace tandem::compiler
