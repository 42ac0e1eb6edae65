// Masked loads, stores, gathers and scatters for processors that lack them.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/cpu/machine.hpp"

namespace tandem::compiler {

// LLVM would put a branch before each lane. That mispredicts, and its build time is quadratic.
// Sound because an inactive lane is skipped, or goes to a stack slot that nothing else reads.
void expand_masked_accesses(llvm::Function& function, const Machine& machine);

}  // namespace tandem::compiler
