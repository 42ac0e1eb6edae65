#include "compiler/frontend/idioms.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"

namespace tandem::compiler {
namespace {

using llvm::Value;
using namespace llvm::PatternMatch;

constexpr unsigned max_depth = 6;

// The upper word of a value whose lower word is plainly zero. Otherwise null.
Value* upper_word(llvm::IRBuilder<>& builder, Value* value, unsigned depth = 0) {
  Value* left = nullptr;
  Value* right = nullptr;
  uint64_t constant = 0;
  if (match(value, m_ConstantInt(constant)))
    return constant << 32 == 0 ? builder.getInt32(constant >> 32) : nullptr;
  const auto lower_word = [&](Value* whole) { return builder.CreateTrunc(whole, builder.getInt32Ty()); };
  if (match(value, m_Shl(m_Value(left), m_ConstantInt(constant))) && constant >= 32 && constant < 64)
    return builder.CreateShl(lower_word(left), constant - 32);
  if (depth == max_depth || !match(value, m_BinOp(m_Value(left), m_Value(right)))) return nullptr;

  const auto opcode = llvm::cast<llvm::BinaryOperator>(value)->getOpcode();
  const bool multiplies = opcode == llvm::Instruction::Mul;
  if (!multiplies && opcode != llvm::Instruction::Add && opcode != llvm::Instruction::Sub) return nullptr;
  Value* first = upper_word(builder, left, depth + 1);
  Value* second = upper_word(builder, right, depth + 1);
  if (multiplies && first) return builder.CreateMul(first, lower_word(right));
  if (multiplies && second) return builder.CreateMul(lower_word(left), second);
  return first && second ? builder.CreateBinOp(opcode, first, second) : nullptr;
}

// x << 32 >> 30 is 4 * (int)x, and x & 0xffffffff is (uint)x.
Value* as_extension(llvm::Instruction& instruction) {
  llvm::IRBuilder<> builder(&instruction);
  llvm::Type* type = instruction.getType();
  Value* operand = nullptr;
  uint64_t distance = 0;
  if (match(&instruction, m_And(m_Value(operand), m_SpecificInt(UINT32_MAX))))
    return builder.CreateZExt(builder.CreateTrunc(operand, builder.getInt32Ty()), type);
  if (!match(&instruction, m_AShr(m_Value(operand), m_ConstantInt(distance))) || distance > 32)
    return nullptr;
  Value* word = upper_word(builder, operand);
  return word ? builder.CreateShl(builder.CreateSExt(word, type), 32 - distance) : nullptr;
}

// SYCL's loop over a range that it has rounded up steps with `i = goes_on ? i + stride : first`.
void drop_last_steps(llvm::Function& function) {
  const llvm::DominatorTree tree(function);
  for (llvm::BasicBlock& block : function) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (!branch || !branch->isConditional()) continue;
    const auto* goes_on = llvm::dyn_cast<llvm::PHINode>(branch->getCondition());
    if (!goes_on || goes_on->getParent() != &block) continue;
    const llvm::BasicBlockEdge onward(&block, branch->getSuccessor(0));
    for (llvm::PHINode& phi : block.phis()) {
      if (!llvm::all_of(phi.uses(), [&](const llvm::Use& use) { return tree.dominates(onward, use); }))
        continue;
      for (llvm::Use& given : phi.incoming_values()) {
        Value* condition = goes_on->getIncomingValueForBlock(phi.getIncomingBlock(given));
        Value* next = nullptr;
        if (match(given.get(), m_Select(m_Specific(condition), m_Value(next), m_Value()))) given.set(next);
      }
    }
  }
}

}  // namespace

void undo_idioms(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (!instruction.getType()->isIntegerTy(64)) continue;
      if (Value* extension = as_extension(instruction)) instruction.replaceAllUsesWith(extension);
    }
    drop_last_steps(function);
    // A pointer that steps through a loop becomes its start and a distance, which all work-items share.
    const auto is_pointer = [](const llvm::Instruction& each) {
      return llvm::isa<llvm::PHINode>(each) && each.getType()->isPointerTy();
    };
    if (llvm::none_of(llvm::instructions(function), is_pointer)) continue;
    run_llvm_passes(function, "loop-simplify");
    split_inductions(function);
  }
}

}  // namespace tandem::compiler
