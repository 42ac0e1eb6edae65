// Optimises a kernel while it is still the code of one work-item.
#pragma once

#include "compiler/cpu/machine.hpp"

namespace tandem::compiler {

// Leaves one function, with narrowed addresses and normalized flow.
// Sets `code.ignores_groups`, and takes the group size out of `code.assumes` if it is of no use.
SubGroups simplify_kernel(llvm::Function& kernel, const KernelInfo& info, const Machine& machine,
                     cpu::KernelCode& code);

}  // namespace tandem::compiler
