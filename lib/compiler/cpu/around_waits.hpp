// Code that may wait for another work-item runs one item at a time, while sub-group functions need their
// items in step. Further barriers put the two into regions of their own.
#pragma once

#include <llvm/IR/Function.h>

namespace tandem::compiler {

// Needs normalized flow. Also serves where an instruction has no vector form at all.
void separate_collectives(llvm::Function& kernel);

// What an item reads under a lock is its own, even from an address that all share, and must cross later
// barriers as such.
void unshare_guarded_loads(llvm::Function& kernel);

}  // namespace tandem::compiler
