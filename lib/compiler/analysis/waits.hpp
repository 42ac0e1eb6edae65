// The loops in which a work-item may wait for another. Within one vector, it would wait for ever.
#pragma once

#include <llvm/IR/Instructions.h>

#include "compiler/analysis/flow.hpp"

namespace tandem::compiler {

struct Wait {
  const llvm::Instruction* access;  // that sees what others write
  const llvm::Loop* loop;           // the innermost that it can end
};

// A loop with a barrier is none: each of its rounds lets all work-items run.
llvm::SmallVector<Wait, 2> find_waits(const Flow& flow);

// The exchange of a loop that only retries it until it succeeds, as an atomic float addition does.
// That waits for nobody: in each round at least one lane gets through.
const llvm::AtomicCmpXchgInst* retried_exchange(const llvm::BasicBlock& block);

}  // namespace tandem::compiler
