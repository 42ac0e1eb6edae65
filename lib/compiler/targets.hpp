// The processors that we generate code for.
#pragma once

#include <vector>

#include "binary/cpu_abi.hpp"

namespace tandem::compiler {

std::vector<cpu::Target> known_targets();

// The target as LLVM must be told it, so that code uses no feature beyond those that it lists.
cpu::Target for_llvm(cpu::Target target);

}  // namespace tandem::compiler
