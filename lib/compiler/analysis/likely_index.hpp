// Indices that have no stride, but mostly behave as if they had. These are guesses, like the shapes that they
// are made from.
#pragma once

#include "compiler/analysis/shapes.hpp"

namespace tandem::compiler {

// Mirrored or wrapped at the edges of an array. Each way to compute it has the same stride, up to its sign,
// and most vectors lie away from the edges.
bool is_folded_index(const llvm::Value* index, uint64_t stride, const Shapes& likely);

// `i * increment + start` in a loop over the range, as in BLAS. The increment is mostly 1.
bool is_index_with_increment(const llvm::Value* index, const Shapes& likely);

}  // namespace tandem::compiler
