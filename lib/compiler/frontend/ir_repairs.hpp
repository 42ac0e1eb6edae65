// Rewrites what Clang makes of code that other platforms take, into forms that every back end can run.
#pragma once

namespace llvm {
class Module;
}

namespace tandem::compiler {

// Constants convert to integers with saturation, as on GPUs; empty assembly becomes what it is meant for; and
// tail recursion becomes a loop.
void repair_ir(llvm::Module& module);

}  // namespace tandem::compiler
