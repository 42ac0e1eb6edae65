// The steps that need the whole module.
#pragma once

#include "compiler/spirv/functions.hpp"

namespace tandem::spirv {

// Gives the module's functions and variables their names and linkage. Kernels and builtins have theirs.
void name_symbols(Reader& reader);

// These two need IR that has been verified.
void apply_loop_hints(std::span<const LoopHint> hints);
// Joins multiplications and additions as Clang does, in the functions that only `permitting` kernels reach
// and wherever a decoration or an option allows it.
void contract(llvm::Module& module, llvm::ArrayRef<llvm::GlobalValue*> permitting,
              llvm::ArrayRef<llvm::GlobalValue*> forbidding);

}  // namespace tandem::spirv
