// Turns a private array that a loop walks round, as in a hash's `w[t & 15]`, into one that moves past fixed
// places, so that it can be registers.
#pragma once

#include <llvm/IR/Function.h>

namespace tandem::rtl {

// Leaves the arrays in memory, for LLVM to promote. Needs the loops in simplified form, and the arrays
// uncovered.
void turn_rings(llvm::Function& kernel);

}  // namespace tandem::rtl
