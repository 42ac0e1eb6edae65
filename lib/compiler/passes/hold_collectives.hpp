// Keeps sub-group functions in the loops that the source has them in.
#pragma once

#include <llvm/IR/Module.h>

namespace tandem::compiler {

// Comes before any other pass.
void hold_collectives_in_loops(llvm::Module& module);

}  // namespace tandem::compiler
