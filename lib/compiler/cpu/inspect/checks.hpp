// The checking mode. A work-item that is about to do wrong tells the host, and ends instead.
// Both passes take a kernel with its calls inlined, and the work-item functions not yet lowered.
#pragma once

#include <llvm/IR/Function.h>

#include "binary/kernel_info.hpp"

namespace tandem::compiler {

// Each access must stay inside the argument or variable that its pointer came from.
void check_bounds(llvm::Function& kernel, const KernelInfo& info);

// Each barrier must be reached by the whole group.
void check_barriers(llvm::Function& kernel);

}  // namespace tandem::compiler
