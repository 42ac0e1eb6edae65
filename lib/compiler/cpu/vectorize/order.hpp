// The order of the instructions within a block, which LLVM's code generator largely keeps.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/cpu/vectorize/vector_unit.hpp"

namespace tandem::compiler {

// In a block with more live values than registers, computes each only when something needs it, if that leaves
// far fewer alive, or far fewer waiting. So a sum that crosses barriers is fetched, updated and saved before
// the next one is begun. Needs normal flow. Sound because effects keep their order, and no load passes a
// store that it may overlap.
void order_for_registers(llvm::Function& function, const VectorUnit& unit);

}  // namespace tandem::compiler
