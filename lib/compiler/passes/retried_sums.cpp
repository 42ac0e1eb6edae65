#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/analysis/waits.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

Value* without_cast(Value* value) {
  match(value, m_BitCast(m_Value(value)));
  return value;
}

// LLVM sees that this asks for the exchange's success only with the operands in one order.
void ask_for_success(Instruction& instruction) {
  Value* source = nullptr;
  Value* expected = nullptr;
  if (!match(&instruction,
             m_c_SpecificICmp(ICmpInst::ICMP_EQ, m_ExtractValue<0>(m_Value(source)), m_Value(expected))))
    return;
  auto* exchange = dyn_cast<AtomicCmpXchgInst>(source);
  if (!exchange || exchange->isWeak() || exchange->getCompareOperand() != expected) return;
  instruction.replaceAllUsesWith(IRBuilder<>(&instruction).CreateExtractValue(exchange, 1));
  instruction.eraseFromParent();
}

// What the exchange adds to the value that it expects, or takes from it.
BinaryOperator* sum_of(AtomicCmpXchgInst& exchange) {
  auto* sum = dyn_cast<BinaryOperator>(without_cast(exchange.getNewValOperand()));
  if (!sum || !is_contained({Instruction::FAdd, Instruction::FSub}, sum->getOpcode()) ||
      !(sum->getType()->isFloatTy() || sum->getType()->isDoubleTy()))
    return nullptr;
  const Value* expected = without_cast(exchange.getCompareOperand());
  if (sum->isCommutative() && without_cast(sum->getOperand(1)) == expected) sum->swapOperands();
  return without_cast(sum->getOperand(0)) == expected ? sum : nullptr;
}

// A failed round leaves no trace, and nothing but the sum and the exchange depends on what was expected.
bool only_retries(AtomicCmpXchgInst& exchange, const BinaryOperator& sum) {
  const Value* expected = without_cast(exchange.getCompareOperand());
  const SmallPtrSet<const Value*, 8> guesses{expected, exchange.getCompareOperand(), sum.getOperand(0), &sum,
                                             exchange.getNewValOperand()};
  const auto stays_inside = [&](const Value* guess) {
    return all_of(guess->users(),
                  [&](const User* user) { return user == &exchange || guesses.contains(user); });
  };
  return !guesses.contains(sum.getOperand(1)) && all_of(guesses, stays_inside) &&
         all_of(exchange.users(), IsaPred<ExtractValueInst>) &&
         all_of(*exchange.getParent(), [&](const Instruction& each) {
           return &each == &exchange || &each == expected ||
                  !(isa<PHINode>(each) || each.mayHaveSideEffects());
         });
}

void replace(AtomicCmpXchgInst& exchange, BinaryOperator& sum) {
  IRBuilder<> builder(&exchange);
  Value* before = builder.CreateAtomicRMW(
      sum.getOpcode() == Instruction::FAdd ? AtomicRMWInst::FAdd : AtomicRMWInst::FSub,
      exchange.getPointerOperand(), sum.getOperand(1), exchange.getAlign(), exchange.getSuccessOrdering());
  before = builder.CreateBitCast(before, exchange.getCompareOperand()->getType());
  if (auto* load = dyn_cast<LoadInst>(without_cast(exchange.getCompareOperand()))) {
    load->setVolatile(false);
    load->setAtomic(AtomicOrdering::NotAtomic);
  }
  for (User* user : make_early_inc_range(exchange.users())) {
    auto* part = cast<ExtractValueInst>(user);
    part->replaceAllUsesWith(part->getIndices().front() == 0 ? before : builder.getTrue());
    part->eraseFromParent();
  }
  BasicBlock* block = exchange.getParent();
  exchange.eraseFromParent();
  ConstantFoldTerminator(block);
}

}  // namespace

void raise_retried_sums(Function& function) {
  for (BasicBlock& block : function) {
    for (Instruction& instruction : make_early_inc_range(block)) ask_for_success(instruction);
    auto* exchange = const_cast<AtomicCmpXchgInst*>(retried_exchange(block));
    BinaryOperator* sum = exchange ? sum_of(*exchange) : nullptr;
    if (sum && only_retries(*exchange, *sum)) replace(*exchange, *sum);
  }
}

}  // namespace tandem::compiler
