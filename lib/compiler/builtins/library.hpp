// The builtins that are written in OpenCL C, in kernel-lib/.
#pragma once

#include <string>
#include <string_view>

#include "compiler/builtins/archive.hpp"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace tandem::compiler::builtins {

inline bool library_has(std::string_view symbol) {
  return !entries_for(symbol).empty() || !entries_for(std::string(gpu_prefix).append(symbol)).empty();
}

// The definition of `symbol` in `module`, which is copied from the library if it is not there yet.
// What it calls stays declared. Null if the library lacks it.
llvm::Function* load_from_library(llvm::Module& module, std::string_view symbol);

}  // namespace tandem::compiler::builtins
