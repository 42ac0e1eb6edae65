// The built-in kernels of the CPU devices.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "binary/module.hpp"

namespace tandem::cpu {

// None where there is neither a compiler nor machine code for this processor.
std::vector<std::string> builtin_kernel_names();

// An executable with just the named kernels.
std::shared_ptr<const Module> builtin_module(std::span<const std::string> names);

}  // namespace tandem::cpu
