// Narrowed addresses have served their purpose once the tiles are made. In a loop, each would still cost an
// addition and an extension of its own.
#pragma once

#include <llvm/IR/Function.h>

namespace tandem::compiler {

// An index that moves by a fixed step counts in a whole word, which LLVM can share between accesses.
// Sound for an access that is made on every round: each time its index lies in a small object, so none wraps.
void widen_indices(llvm::Function& function);

}  // namespace tandem::compiler
