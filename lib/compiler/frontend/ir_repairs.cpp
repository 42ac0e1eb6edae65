#include "compiler/frontend/ir_repairs.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/program.hpp"
#include "compiler/passes/defined_behaviour.hpp"
#include "compiler/passes/llvm_passes.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// Clang is asked for saturating conversions only so that it keeps `int best = FLT_MAX`. They are slow on x86.
Value* plain_conversion(CallInst& call) {
  if (Constant* folded = ConstantFoldInstruction(&call, call.getDataLayout())) return folded;
  const bool is_signed = call.getIntrinsicID() == Intrinsic::fptosi_sat;
  return IRBuilder<>(&call).CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                                       call.getArgOperand(0), call.getType());
}

Value* through_volatile(IRBuilder<>& builder, Value* value) {
  BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  AllocaInst* variable = IRBuilder<>(&entry, entry.begin()).CreateAlloca(value->getType());
  builder.CreateStore(value, variable, /*isVolatile=*/true);
  return builder.CreateLoad(value->getType(), variable, /*isVolatile=*/true);
}

// It hides its operands from fast math, and keeps accesses on their side if it names memory.
Value* optimiser_fence(CallInst& call, const InlineAsm& assembly) {
  IRBuilder<> builder(&call);
  const InlineAsm::ConstraintInfoVector constraints = assembly.ParseConstraints();
  SmallVector<unsigned> argument_of{0};
  for (const InlineAsm::ConstraintInfo& each : constraints)
    argument_of.push_back(argument_of.back() + each.hasArg());

  Value* result = call.getType()->isVoidTy() ? nullptr : Constant::getNullValue(call.getType());
  unsigned outputs = 0;
  for (const auto& [each, argument] : zip(constraints, argument_of)) {
    if (each.isIndirect || is_contained(each.Codes, "{memory}"))
      builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
    if (each.Type != InlineAsm::isOutput) continue;
    if (each.isIndirect) {
      Value* place = call.getArgOperand(argument);
      if (Type* type = call.getParamElementType(argument); isa<AllocaInst>(place) && type->isFPOrFPVectorTy())
        builder.CreateStore(builder.CreateLoad(type, place), place, /*isVolatile=*/true);
      continue;
    }
    const unsigned output = outputs++;
    if (!each.hasMatchingInput()) continue;
    Value* value = through_volatile(builder, call.getArgOperand(argument_of[each.MatchingInput]));
    auto* record = dyn_cast<StructType>(call.getType());
    if (value->getType() != (record ? record->getElementType(output) : call.getType())) continue;
    result = record ? builder.CreateInsertValue(result, value, output) : value;
  }
  return result;
}

void repair(CallInst& call) {
  const auto* assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  Value* result = nullptr;
  if (assembly && assembly->getAsmString().trim().empty())
    result = optimiser_fence(call, *assembly);
  else if (is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, call.getIntrinsicID()))
    result = plain_conversion(call);
  else
    return;
  if (result) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

// Clang compares queues and events, which LLVM allows only for the words that they will become.
void compare_as_words(ICmpInst& comparison) {
  IRBuilder<> builder(&comparison);
  BasicBlock& entry = comparison.getFunction()->getEntryBlock();
  for (Use& operand : comparison.operands()) {
    AllocaInst* variable = IRBuilder<>(&entry, entry.begin()).CreateAlloca(operand->getType());
    builder.CreateStore(operand, variable);
    operand.set(builder.CreateLoad(builder.getIntPtrTy(comparison.getDataLayout()), variable));
  }
}

void end_tail_recursion(Function& function) {
  function.removeFnAttr(source_order_attribute);
  narrow_vector_stores(function);
  run_llvm_passes(function, "promote-variables");
  uncover_variables(function);
  run_llvm_passes(function, "simplifycfg,tailcallelim");
}

}  // namespace

void repair_ir(llvm::Module& module) {
  for (GlobalObject& global : module.global_objects()) global.setComdat(nullptr);
  for (Function& function : module) {
    // Two objects may each have a block in a static function of one name.
    if (function.getName().contains("_block_invoke") && !function.isDeclaration())
      function.setLinkage(GlobalValue::InternalLinkage);
    bool calls_itself = false;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (auto* comparison = dyn_cast<ICmpInst>(&instruction);
          comparison && comparison->getOperand(0)->getType()->isTargetExtTy())
        compare_as_words(*comparison);
      auto* call = dyn_cast<CallInst>(&instruction);
      if (!call) continue;
      calls_itself |= call->getCalledFunction() == &function;
      repair(*call);
    }
    if (calls_itself) end_tail_recursion(function);
  }
}

}  // namespace tandem::compiler
