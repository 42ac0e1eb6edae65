#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/program.hpp"
#include "compiler/ptx/steps.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler::gpu {
namespace {

bool calls_sqrt(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->hasInternalLinkage() && callee->getName().starts_with("_Z4sqrt");
}

// The library counts its roundings, except in the inverse roots.
Value* in_builtin(Instruction& instruction, bool flushes) {
  Value* square = nullptr;
  if (!match(&instruction, m_FDiv(m_FPOne(), m_Sqrt(m_Value(square))))) return nullptr;
  IRBuilder<> builder(&instruction);
  return for_each_component(
      builder, flushes ? Intrinsic::nvvm_rsqrt_approx_ftz_f : Intrinsic::nvvm_rsqrt_approx_f, square);
}

// LLVM multiplies by a divisor's exact inverse.
Value* in_program(Instruction& instruction, bool flushes) {
  IRBuilder<> builder(&instruction);
  if (calls_sqrt(instruction)) {
    return for_each_component(builder,
                              flushes ? Intrinsic::nvvm_sqrt_approx_ftz_f : Intrinsic::nvvm_sqrt_approx_f,
                              instruction.getOperand(0));
  }
  if (instruction.getOpcode() != Instruction::FDiv) return nullptr;
  if (const auto* divisor = dyn_cast<Constant>(instruction.getOperand(1));
      divisor && divisor->hasExactInverseFP())
    return nullptr;
  // Relaxed math asks for nothing beyond 2^62, so the divisor needs no scaling.
  if (instruction.hasApproxFunc() && instruction.hasAllowReciprocal()) {
    return builder.CreateFMulFMF(
        instruction.getOperand(0),
        for_each_component(builder, Intrinsic::nvvm_rcp_approx_ftz_f, instruction.getOperand(1)),
        &instruction);
  }
  return for_each_component(builder, flushes ? Intrinsic::nvvm_div_full_ftz : Intrinsic::nvvm_div_full,
                            {instruction.getOperand(0), instruction.getOperand(1)});
}

}  // namespace

Value* for_each_component(IRBuilder<>& builder, Intrinsic::ID operation, ArrayRef<Value*> operands) {
  Type* type = operands.front()->getType();
  if (!type->isVectorTy()) return builder.CreateIntrinsic(type, operation, operands);
  Value* result = PoisonValue::get(type);
  for (unsigned index = 0; index < component_count(type); ++index) {
    SmallVector<Value*> parts;
    for (Value* operand : operands) parts.push_back(builder.CreateExtractElement(operand, index));
    result = builder.CreateInsertElement(result, for_each_component(builder, operation, parts), index);
  }
  return result;
}

void free_instructions(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (call && !call->getCalledFunction()->isConvergent()) call->setNotConvergent();
  }
}

void widen_divisions(Function& function) {
  for (Instruction& each : make_early_inc_range(instructions(function))) {
    if (!each.isIntDivRem() || each.getType()->getScalarSizeInBits() >= 32) continue;
    IRBuilder<> builder(&each);
    const auto operation = cast<BinaryOperator>(each).getOpcode();
    const auto wide = [&](unsigned operand) {
      return builder.CreateIntCast(each.getOperand(operand), each.getType()->getWithNewBitWidth(32),
                                   operation == Instruction::SDiv || operation == Instruction::SRem);
    };
    Value* dividend = wide(0);
    each.replaceAllUsesWith(
        builder.CreateTrunc(builder.CreateBinOp(operation, dividend, wide(1)), each.getType()));
    each.eraseFromParent();
  }
}

void approximate(Compilation& compilation) {
  const bool program_allows = has_flag(compilation.module, flag_inexact_division);
  for (Function* function : compilation.functions()) {
    const bool is_builtin = function->hasInternalLinkage();
    if (!is_builtin && !program_allows) continue;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (!instruction.getType()->getScalarType()->isFloatTy()) continue;
      Value* faster = (is_builtin ? in_builtin : in_program)(instruction, compilation.code.flushes_denormals);
      if (!faster) continue;
      instruction.replaceAllUsesWith(faster);
      instruction.eraseFromParent();
    }
  }
}

}  // namespace tandem::compiler::gpu
