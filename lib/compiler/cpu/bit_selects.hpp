// Avoids a fault of LLVM 22 for AVX-512.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/cpu/vectorize/vector_unit.hpp"

namespace tandem::compiler {

// `mask ? (x & c) | (y & ~c) : x` becomes one masked vpternlog, which gets the wrong truth table if an
// operand is in memory. A fence keeps the choice apart from any bit operations that lead from one of its
// sides to the other.
void fence_bit_selects(llvm::Function& function, const VectorUnit& unit);

}  // namespace tandem::compiler
