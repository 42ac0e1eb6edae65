// Lanes along a work-item's own loops, for a region that runs one work-item at a time.
#pragma once

#include "compiler/cpu/vectorize/estimate.hpp"

namespace tandem::compiler {

// Whether it has a loop that is worth splitting its vectors for.
bool has_long_inner_loop(llvm::Function& function);

struct OwnLoops {
  unsigned possible = 0;
  unsigned widened = 0;
};

// A round of the loop is widened as a work-item would be, with branches, inner loops, builtins and all. Sums
// take their terms in the order of the rounds, so no bit changes. The plain loop runs the rounds that are
// left over. Simple loops are left to LLVM. Unless it is `wanted` or not, the estimate decides. Needs normal
// flow, and spoils it. Sound because no round touches memory that another writes.
OwnLoops widen_own_loops(llvm::Function& region, Planning& planning, std::optional<bool> wanted);

}  // namespace tandem::compiler
