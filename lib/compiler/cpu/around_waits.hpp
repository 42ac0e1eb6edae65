// What kernels need whose work-items may wait for each other.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/analysis/tile.hpp"

namespace tandem::compiler {

// These need normal flow, and keep it.

// One thread runs a whole group, so a loop that waits lets the others have a turn now and then.
void add_yields(llvm::Function& kernel);

// Lanes that yield apart must meet again for each sub-group function, which so gets a region of its own.
// That also lets the code between run one item at a time where it has no vector form.
void separate_collectives(llvm::Function& kernel, SubGroups sub_groups);

// What an item reads under a lock is its own, even from an address that all share, and must cross later
// barriers as such.
void unshare_guarded_loads(llvm::Function& kernel);

}  // namespace tandem::compiler
