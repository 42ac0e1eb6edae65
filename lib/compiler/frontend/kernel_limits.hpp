// Machine code is made at a kernel's first launch, but what is too large for it is refused by the build.
#pragma once

#include <string>

#include "binary/module.hpp"

namespace llvm {
class Module;
}

namespace tandem::compiler {

// One error a line; empty if none. `executable` is the IR of `program`, and has no recursion.
std::string limit_errors(llvm::Module& executable, const Module& program);

}  // namespace tandem::compiler
