// Cheaper code for calls of math builtins whose arguments or flags allow it.
#pragma once

namespace llvm {
class Module;
}

namespace tandem::compiler::builtins {

// Runs before anything is specialised, so that all variants of a kernel take the same shortcuts.
void take_shortcuts(llvm::Module& module);

}  // namespace tandem::compiler::builtins
