// An index that is mirrored or wrapped at the edges of an array has no one stride. But each way to compute it
// has the same, up to its sign, and most vectors lie away from the edges.
#pragma once

#include "compiler/analysis/shapes.hpp"

namespace tandem::compiler {

// A guess, like the shapes that it is made from.
bool is_folded_index(const llvm::Value* index, uint64_t stride, const Shapes& likely);

}  // namespace tandem::compiler
