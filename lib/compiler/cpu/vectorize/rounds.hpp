// What ties the rounds of a loop to each other.
#pragma once

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include "compiler/analysis/flow.hpp"

namespace tandem::compiler {

// A value that each round changes by some of these steps, in their order, and does not otherwise look at.
struct Accumulator {
  struct Step {
    llvm::Instruction* instruction;
    unsigned total;  // the operand that takes the value so far
    // For the other operands, in their order: with these, the step changes nothing.
    llvm::SmallVector<llvm::Constant*, 2> neutral;
  };

  llvm::PHINode* phi;
  llvm::SmallVector<Step, 2> steps{};
  llvm::SmallVector<llvm::Instruction*> chain{};  // the phi, the steps, and the phis between them
};

struct Rounds {
  const llvm::SCEV* repeats;  // one less than there are rounds
  llvm::SmallVector<std::pair<llvm::PHINode*, const llvm::SCEVAddRecExpr*>> counters{};
  llvm::SmallVector<Accumulator> accumulators{};
};

// Empty unless the loop ends only at its latch, after a number of rounds that is known at its start, and
// nothing but counters, accumulators and plain memory passes from one round to the next or out of the loop.
// Only an innermost loop may have accumulators.
std::optional<Rounds> rounds_of(const Scope& loop, llvm::ScalarEvolution& evolution);

}  // namespace tandem::compiler
