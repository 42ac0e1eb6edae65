// Clang gives images, samplers, pipes, queues and events types that only a SPIR-V back end knows.
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/program.hpp"
#include "compiler/passes/legalise.hpp"

namespace tandem::compiler {
namespace {

llvm::Type* lowered(llvm::Type* type, const llvm::DataLayout& layout) {
  const auto* opaque = llvm::dyn_cast<llvm::TargetExtType>(type);
  if (!opaque) return type;
  if (opaque->getName() == "spirv.Sampler") return llvm::Type::getInt32Ty(type->getContext());
  if (llvm::is_contained({"spirv.Queue", "spirv.DeviceEvent", "spirv.ReserveId"}, opaque->getName()))
    return layout.getIntPtrType(type->getContext());
  if (opaque->getName() == "spirv.Pipe") return llvm::PointerType::get(type->getContext(), global_space);
  return llvm::PointerType::get(type->getContext(),
                                opaque->getName() == "spirv.Image" ? constant_space : private_space);
}

llvm::FunctionType* lowered_signature(llvm::FunctionType* type, const llvm::DataLayout& layout) {
  if (llvm::none_of(type->subtypes(), [](llvm::Type* each) { return each->isTargetExtTy(); })) return type;
  llvm::SmallVector<llvm::Type*> parameters;
  for (llvm::Type* parameter : type->params()) parameters.push_back(lowered(parameter, layout));
  return llvm::FunctionType::get(lowered(type->getReturnType(), layout), parameters, type->isVarArg());
}

void lower_instruction(llvm::Instruction& instruction) {
  const llvm::DataLayout& layout = instruction.getDataLayout();
  instruction.mutateType(lowered(instruction.getType(), layout));
  for (llvm::Use& operand : instruction.operands()) {
    if (llvm::isa<llvm::Constant>(operand) && operand->getType()->isTargetExtTy()) {
      operand.set(llvm::Constant::getNullValue(lowered(operand->getType(), layout)));
    }
  }
  if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
    slot->setAllocatedType(lowered(slot->getAllocatedType(), layout));
  } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    call->mutateFunctionType(lowered_signature(call->getFunctionType(), layout));
  }
}

// A function's type cannot change, so its body moves to a new one.
void lower_signature(llvm::Function& function) {
  llvm::FunctionType* type = lowered_signature(function.getFunctionType(), function.getDataLayout());
  if (type == function.getFunctionType()) return;
  llvm::Function* replacement =
      llvm::Function::Create(type, function.getLinkage(), function.getAddressSpace());
  function.getParent()->getFunctionList().insert(function.getIterator(), replacement);
  replacement->copyAttributesFrom(&function);
  replacement->copyMetadata(&function, 0);
  replacement->takeName(&function);
  replacement->splice(replacement->begin(), &function);
  for (auto [before, after] : llvm::zip(function.args(), replacement->args())) {
    before.mutateType(after.getType());
    before.replaceAllUsesWith(&after);
    after.takeName(&before);
  }
  function.replaceAllUsesWith(replacement);
  function.eraseFromParent();
}

// Clang calls one to make a sampler from its bits, and the kernel library the others to look inside.
bool is_cast(const llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  return function.isDeclaration() &&
         (name == "__translate_sampler_initializer" || name.contains("__tandem_unwrap"));
}

void fold_cast(llvm::Function& cast) {
  for (llvm::User* user : llvm::make_early_inc_range(cast.users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
  cast.eraseFromParent();
}

}  // namespace

void lower_opaque_types(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.getValueType()->isTargetExtTy() || !variable.hasInitializer()) continue;
    variable.replaceInitializer(
        llvm::UndefValue::get(lowered(variable.getValueType(), module.getDataLayout())));
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) lower_instruction(instruction);
    lower_signature(function);
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (is_cast(function)) fold_cast(function);
  }
}

}  // namespace tandem::compiler
