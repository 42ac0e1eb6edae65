// LLVM's analysis of induction variables, outside a pass manager.
#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace tandem::compiler {

struct Evolution {
  explicit Evolution(llvm::Function& function)
      : no_library(function.getParent()->getTargetTriple()),
        library(no_library),
        assumptions(function),
        dominators(function),
        loops(dominators),
        scalars(function, library, assumptions, dominators, loops) {}

  const llvm::TargetLibraryInfoImpl no_library;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::ScalarEvolution scalars;
};

}  // namespace tandem::compiler
