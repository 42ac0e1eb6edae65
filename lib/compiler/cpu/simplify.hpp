// Optimises a kernel while it is still the code of one work-item.
#pragma once

#include "compiler/cpu/machine.hpp"

namespace tandem::compiler {

// Leaves one function, with narrowed addresses and normalized flow.
// Reads `code.assumes`, and takes the group size out of it if the kernel ignores groups.
void simplify_kernel(llvm::Function& kernel, const KernelInfo& info, const Machine& machine,
                     cpu::KernelCode& code);

}  // namespace tandem::compiler
