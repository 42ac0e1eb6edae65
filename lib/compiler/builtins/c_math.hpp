// Clang's __builtin_tanhf and its kin become intrinsics for which LLVM would call the C library.
#pragma once

namespace llvm {
class Module;
}

namespace tandem::compiler::builtins {

// Calls the builtins of OpenCL C instead, which are yet to be imported.
void replace_c_math(llvm::Module& module);

}  // namespace tandem::compiler::builtins
