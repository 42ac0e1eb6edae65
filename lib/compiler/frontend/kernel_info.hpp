// Describes a kernel from its IR and the metadata that Clang gives it.
#pragma once

#include "binary/kernel_info.hpp"

namespace llvm {
class Function;
}

namespace tandem::compiler {

// The kernel has passed the link checks.
KernelInfo describe_kernel(llvm::Function& kernel);

}  // namespace tandem::compiler
