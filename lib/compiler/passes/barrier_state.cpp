#include "compiler/passes/barrier_state.hpp"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr unsigned max_recomputed_instructions = 32;

class Planner {
 public:
  Planner(ArrayRef<BasicBlock*> barriers, const Shapes& shapes, const Spread& spread)
      : shapes_(shapes), spread_(spread) {
    state_.frame_bytes = frame_header_bytes(barriers.size() + 1);
    for (auto [index, block] : enumerate(barriers)) barrier_numbers_[block] = index;
  }

  BarrierState run(Function& kernel, ItemMemory& memory) {
    for (Instruction& value : instructions(kernel))
      if (const SmallBitVector barriers = barriers_crossed_by(value); barriers.any()) add(value, barriers);
    assign_homes(kernel, memory);
    return std::move(state_);
  }

 private:
  SmallBitVector barriers_crossed_by(const Instruction& value) const {
    SmallBitVector crossed(barrier_numbers_.size());
    SmallPtrSet<const BasicBlock*, 16> seen{value.getParent()};
    SmallVector<const BasicBlock*> pending;
    for (const Use& use : value.uses()) {
      const auto* phi = dyn_cast<PHINode>(use.getUser());
      pending.push_back(phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
    }
    while (!pending.empty()) {
      const BasicBlock* block = pending.pop_back_val();
      if (!seen.insert(block).second) continue;
      if (const auto found = barrier_numbers_.find(block); found != barrier_numbers_.end())
        crossed.set(found->second);
      append_range(pending, predecessors(block));
    }
    return crossed;
  }

  // A uniform value made of other instructions is cheaper to fetch than to compute again.
  // The group's position is computed again all the same, so that bounds guards are still seen as such.
  // One copy is sound because all items that wait at a barrier hold the same value.
  bool is_kept_in_frame(const Instruction& value) const {
    return shapes_[&value].is_uniform() && !is_group_position(value) &&
           !spread_.out_of_step.contains(&value) &&
           (!is_pure(value) || any_of(value.operands(), IsaPred<Instruction>));
  }

  static bool is_group_position(const Instruction& value, unsigned depth = 0) {
    if (names_the_group(value)) return true;
    const bool scales =
        isa<CastInst>(value) || (isa<BinaryOperator>(value) && isa<Constant>(value.getOperand(1)));
    const auto* source = scales ? dyn_cast<Instruction>(value.getOperand(0)) : nullptr;
    return source && depth < 4 && is_group_position(*source, depth + 1);
  }

  static bool is_pure(const Instruction& value) {
    return !isa<PHINode, FreezeInst, AllocaInst>(value) && !value.mayReadOrWriteMemory() &&
           !callee_of(&value);
  }

  // Sound because it reads no memory, and its operands come back with the values that they had.
  bool can_recompute(const Instruction& value, unsigned& budget) const {
    if (!is_pure(value) || budget == 0) return false;
    --budget;
    return all_of(value.operands(), [&](const Value* operand) {
      const auto* instruction = dyn_cast<Instruction>(operand);
      return !instruction || is_kept_in_frame(*instruction) || can_recompute(*instruction, budget);
    });
  }

  void add(Instruction& value, const SmallBitVector& barriers) {
    Crossing& crossing = state_.values[&value];
    crossing.barriers |= barriers;
    unsigned budget = max_recomputed_instructions;
    if (is_kept_in_frame(value)) {
      crossing.home.kind = Home::frame;
    } else if (!can_recompute(value, budget)) {
      crossing.home.kind = Home::arena;
    } else {
      for (Value* operand : value.operands())
        if (auto* instruction = dyn_cast<Instruction>(operand)) add(*instruction, barriers);
    }
  }

  // A phi shares its home with its inputs where they never cross the same barrier, which spares copies.
  void assign_homes(Function& kernel, ItemMemory& memory) {
    struct Place {
      Home::Kind kind;
      SmallBitVector barriers;
      std::optional<Home> home{};
    };
    EquivalenceClasses<Instruction*> sharing;
    DenseMap<Instruction*, Place> places;  // of each class, under its leader
    const auto leader_of = [&](Instruction* value) {
      const Crossing crossing = state_.values.lookup(value);
      places.try_emplace(value, Place{crossing.home.kind, crossing.barriers});
      return sharing.getOrInsertLeaderValue(value);
    };
    for (Instruction& phi : make_filter_range(instructions(kernel), IsaPred<PHINode>)) {
      for (Value* input : make_filter_range(phi.operand_values(), IsaPred<Instruction>)) {
        Instruction* a = leader_of(&phi);
        Instruction* b = leader_of(cast<Instruction>(input));
        // A value that has no home only links others.
        const auto [low, high] = std::minmax({places.at(a).kind, places.at(b).kind});
        const bool fits = low == high || (low == Home::recomputed &&
                                          places.at(places.at(a).kind == low ? a : b).barriers.none());
        if (!fits || (spread_.items_part && high == Home::frame) ||
            places.at(a).barriers.anyCommon(places.at(b).barriers))
          continue;
        const Place joined{high, places.at(a).barriers | places.at(b).barriers};
        places.find(*sharing.unionSets(a, b))->second = joined;
      }
    }
    for (auto& [value, crossing] : state_.values) {
      if (crossing.home.kind == Home::recomputed) continue;
      Instruction* leader = leader_of(value);
      std::optional<Home>& home = places.find(leader)->second.home;
      if (!home) home = new_home(*value, crossing.home.kind, memory);
      crossing.home = *home;
    }
  }

  Home new_home(const Instruction& value, Home::Kind kind, ItemMemory& memory) {
    const uint64_t bytes = value.getDataLayout().getTypeAllocSize(stored_type(value.getType()));
    if (kind == Home::arena) return {kind, memory.reserve(bytes, Align(4))};
    return {kind, std::exchange(state_.frame_bytes, state_.frame_bytes + alignTo(bytes, 8))};
  }

  const Shapes& shapes_;
  const Spread& spread_;
  DenseMap<const BasicBlock*, unsigned> barrier_numbers_;
  BarrierState state_;
};

}  // namespace

Type* stored_type(Type* type) { return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(8) : type; }

BarrierState plan_barrier_state(Function& kernel, ArrayRef<BasicBlock*> barriers, const Shapes& shapes,
                                const Spread& spread, ItemMemory& memory) {
  return Planner(barriers, shapes, spread).run(kernel, memory);
}

}  // namespace tandem::compiler
