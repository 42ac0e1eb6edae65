// Sums of products that may be rounded once.
#pragma once

#include <llvm/IR/Function.h>

namespace tandem::compiler {

// A sum and its product become llvm.fmuladd, if their flags allow that or it is permitted throughout.
void contract_sums(llvm::Function& function, bool is_permitted);

}  // namespace tandem::compiler
