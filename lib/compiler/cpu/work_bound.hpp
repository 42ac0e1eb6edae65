// Proves a bound on a kernel's work, by which the driver knows a launch to be small (binary/bound_abi.hpp).
#pragma once

#include <llvm/IR/Function.h>

#include "binary/kernel_info.hpp"

namespace tandem::compiler {

// Defines cpu::bound_symbol if value arguments and the range's sizes bound the length of every loop.
// Needs normalized flow, with the work-item functions lowered.
// Sound because every block counts as taken, every loop as its longest, and the sums saturate.
void define_work_bound(llvm::Function& kernel, const KernelInfo& info);

}  // namespace tandem::compiler
