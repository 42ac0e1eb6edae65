#include "compiler/cpu/vectorize/rounds.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/shapes.hpp"
#include "compiler/ir/calls.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

std::optional<Accumulator::Step> as_step(Instruction& instruction, const Value* total) {
  if (count(instruction.operand_values(), total) != 1) return std::nullopt;
  Type* type = instruction.getType();
  const unsigned place = find(instruction.operand_values(), total) - instruction.value_op_begin();
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (call && is_contained({Intrinsic::fma, Intrinsic::fmuladd}, call->getIntrinsicID()) && place == 2)
    return {{&instruction, place, {ConstantFP::getNegativeZero(type), ConstantFP::getZero(type)}}};
  if (!isa<BinaryOperator, MinMaxIntrinsic>(instruction) || (place != 0 && !instruction.isCommutative()))
    return std::nullopt;
  Constant* neutral = ConstantExpr::getIdentity(&instruction, type, /*AllowRHSConstant=*/true);
  return neutral ? std::optional(Accumulator::Step{&instruction, place, {neutral}}) : std::nullopt;
}

// What stands for the value at the start of a block, given what does at the ends of those before it.
Value* merged(BasicBlock& block, const DenseMap<const BasicBlock*, Value*>& at_end) {
  for (PHINode& phi : block.phis()) {
    if (all_of(phi.blocks(),
               [&](BasicBlock* from) { return phi.getIncomingValueForBlock(from) == at_end.lookup(from); }))
      return &phi;
  }
  Value* first = at_end.lookup(*pred_begin(&block));
  return all_of(predecessors(&block), [&](BasicBlock* from) { return at_end.lookup(from) == first; })
             ? first
             : nullptr;
}

std::optional<Accumulator> as_accumulator(PHINode& phi, const Scope& scope) {
  if (!phi.getType()->isIntegerTy() && !phi.getType()->isFloatingPointTy()) return std::nullopt;
  Accumulator found{&phi};
  SmallSetVector<Instruction*, 8> chain;
  DenseMap<const BasicBlock*, Value*> at_end;
  for (const FlowNode& node : scope.nodes) {
    Value* total = node.block == phi.getParent() ? &phi : merged(*node.block, at_end);
    if (!total) return std::nullopt;
    chain.insert(cast<Instruction>(total));
    for (Instruction& each : *node.block) {
      std::optional<Accumulator::Step> step = as_step(each, total);
      if (!step) continue;
      found.steps.push_back(std::move(*step));
      chain.insert(&each);
      total = &each;
    }
    at_end[node.block] = total;
  }
  const auto is_in_chain = [&](Value* value) {
    return isa<Instruction>(value) && chain.contains(cast<Instruction>(value));
  };
  for (Instruction* link : chain) {
    if (!isa<PHINode>(link) && count_if(link->operand_values(), is_in_chain) != 1) return std::nullopt;
    for (User* user : link->users())
      if (scope.loop->contains(cast<Instruction>(user)) && !is_in_chain(user)) return std::nullopt;
  }
  const BasicBlock* latch = scope.loop->getLoopLatch();
  if (phi.getIncomingValueForBlock(latch) != at_end.lookup(latch)) return std::nullopt;
  found.chain.assign(chain.begin(), chain.end());
  return found;
}

}  // namespace

std::optional<Rounds> rounds_of(const Scope& scope, ScalarEvolution& evolution) {
  const Loop& loop = *scope.loop;
  if (loop.getExitingBlock() != loop.getLoopLatch() || !loop.getExitBlock()) return std::nullopt;
  for (const BasicBlock* block : loop.blocks())
    if (any_of(*block, [](const Instruction& each) {
          return is_per_item(each) || isa<FenceInst>(each) || callee_of(&each);
        }))
      return std::nullopt;
  Rounds rounds{evolution.getBackedgeTakenCount(&loop)};
  if (isa<SCEVCouldNotCompute>(rounds.repeats)) return std::nullopt;

  SmallPtrSet<const Value*, 8> next_values;
  for (PHINode& phi : loop.getHeader()->phis()) {
    next_values.insert(phi.getIncomingValueForBlock(loop.getLoopLatch()));
    const auto* counter =
        phi.getType()->isIntegerTy() ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&phi)) : nullptr;
    if (counter && counter->getLoop() == &loop && counter->isAffine()) {
      rounds.counters.emplace_back(&phi, counter);
    } else if (std::optional<Accumulator> accumulator =
                   loop.isInnermost() ? as_accumulator(phi, scope) : std::nullopt) {
      rounds.accumulators.push_back(std::move(*accumulator));
    } else {
      return std::nullopt;
    }
  }
  for (const PHINode& result : loop.getExitBlock()->phis()) {
    const Value* value = result.getIncomingValue(0);
    if (!loop.isLoopInvariant(value) && !next_values.contains(value)) return std::nullopt;
  }
  return rounds;
}

}  // namespace tandem::compiler
