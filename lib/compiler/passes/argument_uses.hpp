// Tells the runtime which buffers a kernel may read and write. `const` is no proof of either.
#pragma once

#include <llvm/IR/Function.h>

#include "binary/kernel_info.hpp"

namespace tandem::compiler {

// A set of the bits of binary/use_abi.hpp for each argument.
std::vector<uint8_t> argument_uses(const llvm::Function& kernel, const KernelInfo& info);

// Defines cpu::uses_symbol.
void define_argument_uses(llvm::Function& kernel, const KernelInfo& info);

}  // namespace tandem::compiler
