// What a program allows its floating arithmetic is used up before widening, so that every tile rounds alike.
#pragma once

#include <llvm/IR/Function.h>

namespace tandem::compiler {

// Contracts, and then drops the flags that could change a finite result. Only the sums of the kernel's own
// loops may still be reordered, as a work-item needs for vectors along its loop. Needs normal flow.
void settle_liberties(llvm::Function& function);

bool may_reorder(const llvm::Function& function);
void forbid_reordering(llvm::Function& function);

}  // namespace tandem::compiler
