#include <llvm/Analysis/CFG.h>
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
  IRBuilder<> builder(end);
  Type* type = function.getReturnType();
  PHINode* result = type->isVoidTy() ? nullptr : builder.CreatePHI(type, ends.size());
  builder.Insert(ReturnInst::Create(function.getContext(), result));
  for (Instruction* each : ends) {
    if (result)
      result->addIncoming(isa<ReturnInst>(each) ? each->getOperand(0) : Constant::getNullValue(type),
                          each->getParent());
    ReplaceInstWithInst(each, BranchInst::Create(end));
  }
}

}  // namespace

bool has_loops(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(function, back_edges);
  return !back_edges.empty();
}

void normalize_flow(Function& function) {
  EliminateUnreachableBlocks(function);
  run_llvm_passes(function, "lower-switch");
  unify_ends(function);
  EliminateUnreachableBlocks(function);
  run_llvm_passes(function, "fix-irreducible,loop-simplify,lcssa");
}

}  // namespace tandem::compiler
