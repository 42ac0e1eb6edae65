// Gives a module the OpenCL C builtins that it calls.
#pragma once

#include <string_view>

namespace llvm {
class Module;
}

namespace tandem::compiler {

// Whether a program may leave this (mangled) function undefined: either import_builtins defines it,
// or it is a work-item primitive that a back end lowers. printf and LLVM's intrinsics are not builtins.
bool is_builtin(std::string_view name);

// Defines every builtin that `module` declares, and those that they need in turn, with internal linkage.
// The module has a SPIR triple, and none of its own functions has a builtin's name. Layout, opaque types and
// calling conventions are to be lowered afterwards, in the new code too.
// Throws std::runtime_error if a declaration's type contradicts its name.
void import_builtins(llvm::Module& module);

}  // namespace tandem::compiler
