#include "compiler/frontend/function_pointers.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/program.hpp"
#include "compiler/spirv/read.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// A virtual function that calls another of its type might call itself. Nothing may recurse, so each depth of
// such calls has its own copies of the functions that make them.
constexpr unsigned max_depth = 4;

struct Target {
  Function* function;
  uint32_t address;
};
using Targets = MapVector<FunctionType*, std::vector<Target>>;
using Copies = MapVector<Function*, Function*>;  // by their originals

// An address follows from the name, so that programs linked from the same modules agree on it. It is even,
// as C++'s pointers to members need.
Targets number_functions(llvm::Module& program) {
  Targets targets;
  DenseSet<uint32_t> taken{0};
  for (Function& function : program) {
    if (!function.hasAddressTaken()) continue;
    uint32_t address = xxh3_64bits(function.getName()) & 0x3ffffff0;
    while (!taken.insert(address).second) address += 16;
    Constant* number = ConstantInt::get(program.getDataLayout().getIntPtrType(function.getType()), address);
    function.replaceUsesWithIf(ConstantExpr::getIntToPtr(number, function.getType()), [](const Use& use) {
      const auto* call = dyn_cast<CallInst>(use.getUser());
      return !call || !call->isCallee(&use);
    });
    if (!function.isDeclaration()) targets[function.getFunctionType()].push_back({&function, address});
  }
  return targets;
}

std::vector<CallInst*> indirect_calls(Function& function) {
  std::vector<CallInst*> calls;
  for (Instruction& each : instructions(function))
    if (auto* call = dyn_cast<CallInst>(&each); call && call->isIndirectCall()) calls.push_back(call);
  return calls;
}

// Those that may be called through a pointer, at any remove, and themselves lead to such a call.
std::vector<Function*> nesting_functions(llvm::Module& program, const Targets& targets) {
  std::vector<GlobalValue*> roots;
  for (const auto& [type, list] : targets)
    for (const Target& each : list) roots.push_back(each.function);
  const Globals called = reachable_from(roots);
  SetVector<Function*> nesting;
  for (Function& function : program)
    if (called.contains(&function) && !indirect_calls(function).empty()) nesting.insert(&function);
  for (size_t index = 0; index < nesting.size(); ++index) {
    for (User* user : nesting[index]->users())
      if (auto* call = dyn_cast<CallInst>(user); call && called.contains(call->getFunction()))
        nesting.insert(call->getFunction());
  }
  return {nesting.begin(), nesting.end()};
}

Copies copy_all(ArrayRef<Function*> functions) {
  Copies copies;
  for (Function* function : functions) {
    ValueToValueMapTy values;
    copies[function] = CloneFunction(function, values);
    copies[function]->setLinkage(GlobalValue::InternalLinkage);
  }
  for (const auto& [original, copy] : copies) {
    for (Instruction& each : instructions(copy))
      if (auto* call = dyn_cast<CallInst>(&each); call && copies.contains(call->getCalledFunction()))
        call->setCalledOperand(copies[call->getCalledFunction()]);
  }
  return copies;
}

void fail_launch(IRBuilder<>& builder) {
  llvm::Module& program = *builder.GetInsertBlock()->getModule();
  const auto call = [&](StringRef name, Type* result, ArrayRef<Value*> arguments) {
    const auto types = map_to_vector(arguments, [](const Value* each) { return each->getType(); });
    FunctionCallee callee = program.getOrInsertFunction(name, FunctionType::get(result, types, false));
    CallInst* made = builder.CreateCall(callee, arguments);
    if (auto* function = dyn_cast<Function>(callee.getCallee()))
      function->setCallingConv(CallingConv::SPIR_FUNC);
    made->setCallingConv(CallingConv::SPIR_FUNC);
    return made;
  };
  PointerType* text = builder.getPtrTy(generic_space);
  const std::string condition = "the pointer is to a function of the call's type, and at most " +
                                std::to_string(max_depth) + " such calls are nested";
  SmallVector<Value*> arguments{
      builder.CreateAddrSpaceCast(builder.CreateGlobalString(condition, "condition", constant_space), text),
      ConstantPointerNull::get(text), builder.getInt32(0), ConstantPointerNull::get(text)};
  for (const unsigned dimension : {0, 1, 2}) {
    arguments.push_back(call("_Z13get_global_idj", builder.getIntPtrTy(program.getDataLayout()),
                             builder.getInt32(dimension)));
  }
  call("__tandem_host_fail_assertion", builder.getVoidTy(), arguments);
}

// A copy that is null cannot be called.
void resolve(CallInst& call, ArrayRef<Target> targets, const Copies& copies) {
  BasicBlock* before = call.getParent();
  BasicBlock* after = before->splitBasicBlock(&call);
  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(&call);
  PHINode* result = call.getType()->isVoidTy() ? nullptr : builder.CreatePHI(call.getType(), 0);
  const auto add_arm = [&](function_ref<Value*()> emit) {
    BasicBlock* arm = BasicBlock::Create(call.getContext(), "", after->getParent(), after);
    builder.SetInsertPoint(arm);
    Value* value = emit();
    builder.CreateBr(after);
    if (result) result->addIncoming(value, arm);
    return arm;
  };

  BasicBlock* failure = add_arm([&] {
    fail_launch(builder);
    return result ? Constant::getNullValue(call.getType()) : nullptr;
  });
  builder.SetInsertPoint(before);
  SwitchInst* choice =
      builder.CreateSwitch(builder.CreatePtrToInt(call.getCalledOperand(), builder.getInt32Ty()), failure);
  const SmallVector<Value*> arguments(call.args());
  for (const auto& [original, address] : targets) {
    Function* callee = copies.contains(original) ? copies.lookup(original) : original;
    if (!callee) continue;
    choice->addCase(builder.getInt32(address), add_arm([&] {
                      CallInst* direct = builder.CreateCall(callee, arguments);
                      direct->setCallingConv(callee->getCallingConv());
                      direct->setAttributes(callee->getAttributes());
                      return direct;
                    }));
  }
  if (result) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

}  // namespace

void resolve_function_pointers(llvm::Module& program) {
  if (!has_flag(program, spirv::flag_function_pointers)) return;
  Targets targets = number_functions(program);
  const std::vector<Function*> nesting = nesting_functions(program, targets);
  SmallVector<Function*> callers(make_pointer_range(program));

  // The functions at each depth. Those at the last can call through no pointer.
  std::array<Copies, max_depth + 1> depths;
  for (Copies& copies : drop_end(depths)) copies = copy_all(nesting);
  for (Function* function : nesting) depths.back()[function] = nullptr;
  for (const Copies& callees : depths) {
    for (Function* caller : callers)
      for (CallInst* call : indirect_calls(*caller))
        resolve(*call, targets[call->getFunctionType()], callees);
    callers = to_vector(make_second_range(callees));
  }
}

}  // namespace tandem::compiler
