// What kernels need whose work-items may wait for each other.
#pragma once

#include <llvm/IR/Function.h>

namespace tandem::compiler {

// Locks are commonly built from relaxed atomics and `volatile` alone. Fences keep the optimiser from moving
// accesses out of what they guard.
void fence_waits(llvm::Function& kernel);

// Code that may wait runs one item at a time, as does code with no vector form, while sub-group functions need
// their items in step. Further barriers give those regions of their own. Needs normalized flow, as does the next.
void separate_collectives(llvm::Function& kernel);

// What an item reads under a lock is its own, even from an address that all share, and must cross later
// barriers as such.
void unshare_guarded_loads(llvm::Function& kernel);

}  // namespace tandem::compiler
