// Masks on processors that have no registers for them.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/cpu/vectorize/vector_unit.hpp"

namespace tandem::compiler {

// LLVM would pack a mask into short lanes at the end of each block, and unpack it for each use. Masks that
// leave their block become vectors of integers that fill a register, with all bits set in an active lane.
void carry_masks(llvm::Function& function, const VectorUnit& unit);

}  // namespace tandem::compiler
