#include "compiler/frontend/added_kernels.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <map>
#include <stdexcept>

#include "binary/special_kernels.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

Function* new_kernel(llvm::Module& module, const Twine& name, ArrayRef<Type*> parameters) {
  Function* kernel =
      Function::Create(FunctionType::get(Type::getVoidTy(module.getContext()), parameters, false),
                       GlobalValue::ExternalLinkage, name, module);
  kernel->setCallingConv(CallingConv::SPIR_KERNEL);
  kernel->setConvergent();
  kernel->addFnAttr("uniform-work-group-size", "false");
  ReturnInst::Create(module.getContext(), BasicBlock::Create(module.getContext(), "", kernel));
  return kernel;
}

// Clang makes kernels of blocks and of constructors, which the program's user should not see.
void call_from(Function& kernel, Function& callee) {
  if (callee.hasLocalLinkage()) callee.setCallingConv(CallingConv::SPIR_FUNC);
  IRBuilder<> builder(kernel.back().getTerminator());
  SmallVector<Value*> arguments;
  for (auto [own, parameter] : zip(kernel.args(), callee.args()))
    arguments.push_back(builder.CreateAddrSpaceCast(&own, parameter.getType()));
  builder.CreateCall(&callee, arguments)->setCallingConv(callee.getCallingConv());
}

Constant* name_of_new_kernel(Function& block) {
  const auto points_to_local = [](const Argument& each) {
    return each.getType()->isPointerTy() && each.getType()->getPointerAddressSpace() == local_space;
  };
  if (block.arg_empty() || !block.getArg(0)->getType()->isPointerTy() ||
      !all_of(drop_begin(block.args()), points_to_local))
    throw std::runtime_error(
        "an enqueued block must take its captures, and then only pointers to local memory");
  SmallVector<Type*> parameters(block.getFunctionType()->params());
  parameters[0] = PointerType::get(block.getContext(), global_space);
  Function* kernel = new_kernel(*block.getParent(), Twine(added_kernel_prefix) + block.getName(), parameters);
  call_from(*kernel, block);
  return IRBuilder<>(block.getContext())
      .CreateGlobalString(kernel->getName(), "block.name", constant_space, block.getParent());
}

bool takes_blocks(const Function& function) {
  const StringRef name = function.getName();
  return function.isDeclaration() &&
         (name.starts_with("__enqueue_kernel_") || name.starts_with("__get_kernel_") ||
          name.starts_with("__tandem_host_"));
}

void add_block_kernels(llvm::Module& module) {
  DenseMap<Function*, Constant*> names;
  for (Function& builtin : module) {
    if (!takes_blocks(builtin)) continue;
    for (User* user : builtin.users()) {
      auto* call = dyn_cast<CallInst>(user);
      if (!call) continue;
      for (Use& argument : call->args()) {
        auto* block = dyn_cast<Function>(argument->stripPointerCasts());
        if (!block) continue;
        Constant*& name = names[block];
        if (!name) name = name_of_new_kernel(*block);
        argument.set(ConstantExpr::getPointerCast(name, argument->getType()));
      }
    }
  }
  // A block holds its function's address, but is only ever called directly.
  for (Function& function : module) {
    if (!function.getName().contains("_block_invoke")) continue;
    for (User* user : SmallVector<User*>(function.users()))
      if (auto* cast = dyn_cast<ConstantExpr>(user))
        cast->replaceAllUsesWith(Constant::getNullValue(cast->getType()));
    function.removeDeadConstantUsers();
  }
}

void add_constructors(llvm::Module& module) {
  GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors");
  if (!list || !list->hasInitializer()) return;
  std::multimap<uint64_t, Function*> by_priority;
  for (Value* entry : list->getInitializer()->operand_values()) {
    const auto* fields = cast<Constant>(entry);
    if (auto* function = dyn_cast<Function>(fields->getAggregateElement(1)->stripPointerCasts()))
      by_priority.emplace(cast<ConstantInt>(fields->getAggregateElement(0U))->getZExtValue(), function);
  }
  list->eraseFromParent();
  Function* kernel = new_kernel(module, constructors_kernel, {});
  for (const auto& [priority, function] : by_priority) call_from(*kernel, *function);
}

// No destructor runs, as C++ for OpenCL allows.
void drop_destructors(llvm::Module& module) {
  Function* registration = module.getFunction("__cxa_atexit");
  if (!registration || !registration->isDeclaration()) return;
  for (User* user : make_early_inc_range(registration->users()))
    if (auto* call = dyn_cast<CallInst>(user); call && call->use_empty()) call->eraseFromParent();
}

}  // namespace

void add_kernels(llvm::Module& program) {
  for (const Function& function : program) {
    if (function.getName().starts_with(added_kernel_prefix))
      throw std::runtime_error("the name " + function.getName().str() + " is reserved");
  }
  add_block_kernels(program);
  drop_destructors(program);
  add_constructors(program);
}

}  // namespace tandem::compiler
