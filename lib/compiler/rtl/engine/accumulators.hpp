// Keeps in a variable what a loop would update in memory in every pass, as in `c[i] += a[k] * b[k]`.
#pragma once

#include <llvm/IR/Function.h>

namespace tandem::rtl {

// Leaves the variables in memory, for LLVM to promote. Sound because nothing else in the loop reaches the
// object, and the driver refuses a launch in which an argument that the loop reads shares memory with it.
void hold_accumulators(llvm::Function& kernel);

// Reads a bound such as `starts[i + 1]` once, before its loop, if that stores to no buffer or local memory.
// Otherwise each copy of the body would wait for the test before it.
void hold_bounds(llvm::Function& kernel);

// Whether stores through `written` were moved past reads of `read`.
bool were_stores_delayed(const llvm::Argument& written, const llvm::Argument& read);

}  // namespace tandem::rtl
