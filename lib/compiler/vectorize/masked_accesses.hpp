// Masked loads, stores, gathers and scatters for processors that lack them.
#pragma once

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Function.h>

namespace tandem::compiler {

// LLVM would put a branch before each lane. That mispredicts, and its build time is quadratic.
void expand_masked_accesses(llvm::Function& function, const llvm::TargetTransformInfo& target);

}  // namespace tandem::compiler
