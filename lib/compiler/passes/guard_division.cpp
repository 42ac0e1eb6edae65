// The guards look at the divisor alone, so that one that is the same for all work-items stays so.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/passes/legalise.hpp"

namespace tandem::compiler {
namespace {

void guard(llvm::Instruction& division) {
  using namespace llvm::PatternMatch;
  const unsigned opcode = division.getOpcode();
  const bool is_signed = opcode == llvm::Instruction::SDiv || opcode == llvm::Instruction::SRem;
  const auto is_safe = [&](const llvm::APInt& value) {
    return !value.isZero() && !(is_signed && value.isAllOnes());
  };
  if (const llvm::APInt* constant = nullptr;
      match(division.getOperand(1), m_APInt(constant)) && is_safe(*constant))
    return;

  llvm::IRBuilder<> builder(&division);
  const auto number = [&](int value) { return llvm::ConstantInt::getSigned(division.getType(), value); };
  llvm::Value* divisor = builder.CreateFreeze(division.getOperand(1));
  if (!is_signed) {
    division.setOperand(1, builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, divisor, number(1)));
    return;
  }
  llvm::Value* zero_or_minus_one = builder.CreateICmpULT(builder.CreateAdd(divisor, number(1)), number(2));
  division.setOperand(1, builder.CreateSelect(zero_or_minus_one, number(1), divisor));
  if (opcode == llvm::Instruction::SRem) return;

  builder.SetInsertPoint(division.getNextNode());
  llvm::Value* is_minus_one = builder.CreateICmpEQ(divisor, number(-1));
  llvm::Value* negated = builder.CreateNeg(&division);
  llvm::Value* quotient = builder.CreateSelect(is_minus_one, negated, &division);
  division.replaceUsesWithIf(
      quotient, [&](llvm::Use& use) { return use.getUser() != negated && use.getUser() != quotient; });
}

}  // namespace

void guard_division(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (instruction.isIntDivRem()) guard(instruction);
    }
  }
}

}  // namespace tandem::compiler
