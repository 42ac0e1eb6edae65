// The builtins that have an exact meaning, from their names. The kernel library's code for them is tuned for
// CPUs and may change, which would make poorer logic and change the hashes in users' bitstreams.
#pragma once

#include <functional>
#include <string_view>

#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

// Gives one lane of the result, of that width, from that lane of each argument.
using LaneFunction = std::function<Bits(unsigned width, llvm::ArrayRef<Bits> arguments)>;

// Empty for any other function.
LaneFunction exact_builtin(std::string_view symbol);

}  // namespace tandem::rtl
