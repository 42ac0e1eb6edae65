#include "compiler/ir/calls.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace tandem::compiler {
namespace {

void visit(Function& function, SmallPtrSetImpl<Function*>& seen, SmallVectorImpl<Function*>& order) {
  for (const Instruction& instruction : instructions(function))
    if (Function* callee = callee_of(&instruction); callee && seen.insert(callee).second)
      visit(*callee, seen, order);
  order.push_back(&function);
}

}  // namespace

Function* callee_of(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() ? callee : nullptr;
}

bool makes_calls(const Function& function) {
  return any_of(instructions(function), [](const Instruction& each) { return callee_of(&each) != nullptr; });
}

SmallVector<Function*> callees_first(Function& kernel) {
  SmallPtrSet<Function*, 16> seen;
  SmallVector<Function*> order;
  visit(kernel, seen, order);
  return order;
}

Function* move_body(Function& function, Type* result, ArrayRef<Type*> parameters) {
  Function* moved = Function::Create(FunctionType::get(result, parameters, false), Function::InternalLinkage,
                                     "", function.getParent());
  moved->takeName(&function);
  moved->addFnAttrs(AttrBuilder(function.getContext(), function.getAttributes().getFnAttrs()));
  moved->setSubprogram(function.getSubprogram());
  function.setSubprogram(nullptr);
  moved->splice(moved->end(), &function);
  return moved;
}

}  // namespace tandem::compiler
