#include "compiler/frontend/constant_addresses.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

using Pointers = SmallSetVector<const Value*, 16>;

// Adds what holds the pointer after this use. False if it becomes a number or goes where we cannot follow.
bool follow(const Use& use, const GlobalVariable& constant, Pointers& pointers) {
  const User* user = use.getUser();
  if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst>(user)) {
    pointers.insert(user);
  } else if (const auto* store = dyn_cast<StoreInst>(user)) {
    const auto* variable = dyn_cast<AllocaInst>(store->getPointerOperand());
    if (!variable || (!pointers.contains(variable) && !isAllocaPromotable(variable))) return false;
    pointers.insert(variable);
  } else if (const auto* call = dyn_cast<CallInst>(user)) {
    const Function* callee = call->getCalledFunction();
    if (callee->isDeclaration()) return callee->getName() != "printf" || constant.hasGlobalUnnamedAddr();
    pointers.insert(callee->getArg(use.getOperandNo()));
  } else {
    return isa<LoadInst, ICmpInst>(user);
  }
  return true;
}

bool is_observed(const GlobalVariable& constant, SmallPtrSetImpl<const Value*>& harmless) {
  Pointers pointers;
  pointers.insert(&constant);
  for (size_t next = 0; next < pointers.size(); ++next) {
    const Value* pointer = pointers[next];
    if (harmless.contains(pointer)) continue;
    for (const Use& use : pointer->uses()) {
      if (!isa<AllocaInst>(pointer) && !follow(use, constant, pointers)) return true;
      if (isa<AllocaInst>(pointer) && isa<LoadInst>(use.getUser())) pointers.insert(use.getUser());
    }
  }
  harmless.insert_range(pointers);
  return false;
}

}  // namespace

void share_observed_constants(Module& executable) {
  SmallPtrSet<const Value*, 32> harmless;
  for (GlobalVariable& variable : executable.globals()) {
    variable.removeDeadConstantUsers();
    if (variable.isConstant() && is_observed(variable, harmless)) variable.addAttribute(shared_attribute);
  }
}

}  // namespace tandem::compiler
