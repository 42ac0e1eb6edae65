// No back end calls through a pointer. A linked program knows all its functions, so it need not.
#pragma once

namespace llvm {
class Module;
}

namespace tandem::compiler {

// Turns each function's address into a number, and each call through a pointer into a choice among the
// functions of its type. A call that finds none, or is nested too deep in others, fails the launch.
void resolve_function_pointers(llvm::Module& program);

}  // namespace tandem::compiler
