// Lanes lie along dimension 0, so a kernel whose rows lie along another gets its dimensions renumbered.
#pragma once

#include <llvm/IR/Function.h>

namespace tandem::rtl {

// Moves the best dimension to the front, and gives its former number. The kernel is in normal flow.
unsigned put_rows_first(llvm::Function& kernel);

}  // namespace tandem::rtl
