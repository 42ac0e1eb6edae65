// Rewrites a graph in wiring and cells alone, each no wider than its values and its users need.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

// The new nodes go into the same graph. Gives the replacement of each root.
std::vector<Bits> expand(llvm::ArrayRef<Bits> roots, llvm::function_ref<Bits(Bits)> replace_input);

}  // namespace tandem::rtl
