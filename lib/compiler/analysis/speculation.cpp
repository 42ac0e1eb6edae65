#include "compiler/analysis/speculation.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ProfDataUtils.h>

#include "compiler/analysis/address.hpp"
#include "compiler/ir/primitives.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

std::optional<Piecewise> classify(const Instruction& instruction) {
  if (const auto* comparison = dyn_cast<ICmpInst>(&instruction))
    return Piecewise{.is_flat = true, .is_signed = comparison->isSigned(), .is_symmetric = true};
  if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction))
    return Piecewise{.is_signed = extreme->isSigned(), .is_symmetric = true};
  if (match(&instruction, m_Intrinsic<Intrinsic::usub_sat>())) return Piecewise{};
  if (isa<ZExtInst, SExtInst>(instruction)) return Piecewise{.is_signed = isa<SExtInst>(instruction)};
  if (!isa<BinaryOperator>(instruction)) return std::nullopt;

  const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(1));
  const uint64_t divisor = constant ? constant->getValue().abs().getLimitedValue() : UINT64_MAX;
  const uint64_t power = divisor < 64 ? uint64_t{1} << divisor : UINT64_MAX;
  switch (instruction.getOpcode()) {
    case Instruction::UDiv: return Piecewise{.is_flat = true, .length = divisor};
    case Instruction::SDiv: return Piecewise{.is_flat = true, .is_signed = true, .length = divisor};
    case Instruction::LShr: return Piecewise{.is_flat = true, .length = power};
    case Instruction::AShr: return Piecewise{.is_flat = true, .is_signed = true, .length = power};
    case Instruction::URem: return Piecewise{.length = divisor};
    case Instruction::SRem: return Piecewise{.is_signed = true, .length = divisor};
    case Instruction::And:
      if (constant && constant->getValue().isMask())
        return Piecewise{.length = constant->getLimitedValue() + 1};
      if (constant && constant->getValue().isNegatedPowerOf2())
        return Piecewise{.is_flat = true, .length = divisor};
      return std::nullopt;
    default: return std::nullopt;
  }
}

// Values computed from the position in the whole range. An edge is rare there, and common in a group.
SmallPtrSet<const Value*, 32> find_positions(const Flow& flow) {
  SmallPtrSet<const Value*, 32> positions;
  for (const BasicBlock* block : flow.blocks()) {
    for (const Instruction& instruction : *block) {
      const bool derived =
          !instruction.mayReadFromMemory() &&
          any_of(instruction.operands(), [&](const Value* v) { return positions.contains(v); });
      if (derived || primitive_of(&instruction) == Primitive::global_id || names_the_group(instruction))
        positions.insert(&instruction);
    }
  }
  return positions;
}

SmallPtrSet<const BasicBlock*, 16> find_blocks_after_effects(const Flow& flow) {
  SmallPtrSet<const BasicBlock*, 16> after;
  SmallVector<const BasicBlock*> pending;
  for (const BasicBlock* block : flow.blocks())
    if (any_of(*block, std::mem_fn(&Instruction::mayWriteToMemory))) append_range(pending, successors(block));
  while (!pending.empty()) {
    const BasicBlock* block = pending.pop_back_val();
    if (after.insert(block).second) append_range(pending, successors(block));
  }
  return after;
}

// The index of a grid-stride loop, which ends in the same iteration for all but one tile.
bool strides_over_range(Value* index, const Loop& loop) {
  const std::optional<Advance> advance = advance_in(loop, index);
  return advance && advance->adds_run_time_distance;
}

bool ends_loop(const Value& condition, const Loop& loop) {
  return any_of(condition.users(), [&](const User* user) {
    const auto* instruction = cast<Instruction>(user);
    if (!loop.contains(instruction)) return false;
    if (isa<BranchInst>(instruction)) return loop.isLoopExiting(instruction->getParent());
    return match(instruction, m_LogicalOp()) && ends_loop(*instruction, loop);
  });
}

}  // namespace

std::optional<Piecewise> as_piecewise(const Instruction& instruction) {
  std::optional<Piecewise> piecewise = classify(instruction);
  if (!piecewise) return std::nullopt;
  const Type* type = instruction.getOperand(0)->getType();
  if (!type->isIntegerTy() || type->getIntegerBitWidth() > 64) return std::nullopt;
  piecewise->length = std::min(piecewise->length, uint64_t{1} << (type->getIntegerBitWidth() - 1));
  return piecewise;
}

std::optional<unsigned> rare_side(const BranchInst& branch) {
  constexpr uint64_t odds = 100;
  uint64_t taken = 0;
  uint64_t not_taken = 0;
  if (branch.isUnconditional() || !extractBranchWeights(branch, taken, not_taken)) return std::nullopt;
  if (taken * odds < not_taken) return 0;
  return not_taken * odds < taken ? std::optional(1U) : std::nullopt;
}

BlockSet behind_rare_edges(const Flow& flow, function_ref<bool(const BranchInst&)> counts) {
  BlockSet blocks(llvm::from_range, flow.blocks().drop_front());
  for (const BasicBlock* block : flow.blocks()) {
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch || blocks.contains(block)) continue;
    const std::optional<unsigned> rare = counts(*branch) ? rare_side(*branch) : std::nullopt;
    for (unsigned side = 0; side < branch->getNumSuccessors(); ++side)
      if (side != rare) blocks.erase(branch->getSuccessor(side));
  }
  return blocks;
}

SpeculationSites::SpeculationSites(const Flow& flow) {
  const auto positions = find_positions(flow);
  const auto after_effects = find_blocks_after_effects(flow);
  for (const BasicBlock* block : flow.blocks()) {
    if (after_effects.contains(block)) continue;
    const Loop* loop = flow.loops().getLoopFor(block);
    // A bound that a loop moves, as in `j != i` or `j < i`, crosses every tile sooner or later.
    const auto sweeps = [&](const Value* bound) {
      return loop && !positions.contains(bound) && !loop->getOutermostLoop()->isLoopInvariant(bound);
    };
    for (const Instruction& instruction : *block) {
      if (instruction.mayWriteToMemory()) break;
      const auto* branch = dyn_cast<BranchInst>(&instruction);
      if (branch && rare_side(*branch) && !(loop && loop->isLoopExiting(block))) sites_.insert(branch);
      if (!as_piecewise(instruction)) continue;
      const bool rare =
          positions.contains(&instruction) && none_of(instruction.operands(), sweeps) &&
          !(loop && ends_loop(instruction, *loop) &&
            none_of(instruction.operands(), [&](Value* index) { return strides_over_range(index, *loop); }));
      if (rare || isa<CastInst>(instruction)) sites_.insert(&instruction);
      if (isa<ICmpInst>(instruction)) comparisons_.insert(&instruction);
    }
  }
}

}  // namespace tandem::compiler
