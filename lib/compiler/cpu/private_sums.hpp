// Histograms, forces and the like, which work-items only add to. See binary/sums_abi.hpp.
#pragma once

#include <llvm/IR/Function.h>

namespace tandem::compiler {

// Defines cpu::sums_symbol if any argument qualifies. Needs normal flow.
// Sound if the kernel does nothing else with the buffer, and neither releases nor waits: nobody can then tell
// when the additions happen.
void define_private_sums(llvm::Function& kernel);

// An addition that may be one of those.
bool may_be_private_sum(const llvm::Instruction& instruction);

// Each looks at the tag in its address. Sound only after widening, which has given each lane its turn.
void lower_private_sums(llvm::Function& function);

}  // namespace tandem::compiler
