#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

void unify_ends(Function& function) {
  SmallVector<Instruction*> ends;
  for (BasicBlock& block : function)
    if (isa<ReturnInst, UnreachableInst>(block.getTerminator())) ends.push_back(block.getTerminator());
  if (ends.size() == 1 && isa<ReturnInst>(ends.front())) return;
  BasicBlock* end = BasicBlock::Create(function.getContext(), "end", &function);
  IRBuilder<>(end).CreateRetVoid();
  for (Instruction* each : ends) ReplaceInstWithInst(each, BranchInst::Create(end));
}

}  // namespace

void normalize_flow(Function& function) {
  EliminateUnreachableBlocks(function);
  run_llvm_passes(function, "lower-switch");
  unify_ends(function);
  EliminateUnreachableBlocks(function);
  run_llvm_passes(function, "fix-irreducible,loop-simplify,lcssa");
}

}  // namespace tandem::compiler
