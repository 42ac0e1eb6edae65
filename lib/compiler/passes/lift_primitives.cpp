#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/passes/calls.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

void lift(Function& function) {
  // By primitive and its constant argument.
  MapVector<std::pair<Primitive, unsigned>, SmallVector<CallInst*, 2>> questions;
  for (Instruction& instruction : instructions(function)) {
    const Primitive primitive = primitive_of(&instruction);
    if (primitive == Primitive::none || primitive == Primitive::offset) continue;
    auto* call = cast<CallInst>(&instruction);
    questions[{primitive, call->arg_empty() ? 0 : primitive_argument(call)}].push_back(call);
  }
  if (questions.empty()) return;

  SmallVector<Type*> types(function.getFunctionType()->params());
  for (const auto& [key, calls] : questions) types.push_back(calls.front()->getType());
  Function* lifted = move_body(function, function.getReturnType(), types);
  for (User* user : make_early_inc_range(function.users())) {
    auto* call = cast<CallInst>(user);
    IRBuilder<> builder(call);
    SmallVector<Value*> arguments(call->args());
    for (const auto& [key, calls] : questions) {
      Instruction* question = builder.Insert(calls.front()->clone());
      question->setDebugLoc(call->getDebugLoc());
      arguments.push_back(question);
    }
    call->replaceAllUsesWith(builder.CreateCall(lifted, arguments));
    call->eraseFromParent();
  }
  for (auto [parameter, moved] : zip(function.args(), lifted->args())) parameter.replaceAllUsesWith(&moved);
  for (auto [question, answer] : zip_equal(questions, drop_begin(lifted->args(), function.arg_size()))) {
    for (CallInst* call : question.second) {
      call->replaceAllUsesWith(&answer);
      call->eraseFromParent();
    }
  }
  function.eraseFromParent();
}

}  // namespace

void lift_primitives(Function& kernel) {
  const SmallVector<Function*> functions = callees_first(kernel);
  for (Function* function : drop_end(functions)) lift(*function);
}

}  // namespace tandem::compiler
