// Optimises a kernel while it is still the code of one work-item.
#pragma once

#include "compiler/cpu/machine.hpp"

namespace tandem::compiler {

// Leaves one function, whose parameters say what the variant promises.
void inline_kernel(llvm::Function& kernel, const KernelInfo& info, const Machine& machine,
                   const cpu::Variant& variant);

// Follows inline_kernel(), and lowers the work-item functions. Adds the checks that `code.assumes` asks for.
// Sets `code.ignores_groups`, and takes the group size out of `code.assumes` if it is of no use.
SubGroups lower_kernel(llvm::Function& kernel, const KernelInfo& info, const Machine& machine,
                       cpu::KernelCode& code);

// Follows lower_kernel(), and leaves narrowed addresses and normalized flow.
void optimise_kernel(llvm::Function& kernel, const Machine& machine, const cpu::KernelCode& code,
                     SubGroups sub_groups);

}  // namespace tandem::compiler
