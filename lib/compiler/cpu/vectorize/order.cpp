#include "compiler/cpu/vectorize/order.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

#include "compiler/analysis/address.hpp"
#include "compiler/analysis/shapes.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr size_t max_waiting_loads = 128;  // keeps the search linear in the length of a block

using Order = SmallSetVector<Instruction*, 32>;

// The most values of the block that are alive at once, and would be vectors.
unsigned pressure_of(ArrayRef<Instruction*> order, const BasicBlock& block, const Shapes& shapes) {
  SmallPtrSet<const Value*, 32> live;
  const auto use = [&](const Value* value) {
    if (shapes[value].is_vector() && !value->getType()->isPointerTy()) live.insert(value);
  };
  for (const Instruction* each : order)
    if (each->isUsedOutsideOfBlock(&block) || any_of(each->users(), IsaPred<PHINode>)) use(each);
  unsigned most = 0;
  for (const Instruction* each : reverse(order)) {
    live.erase(each);
    for_each(each->operand_values(), use);
    most = std::max(most, live.size());
  }
  return most;
}

// The vectors that wait while `few` others are made. Each would be stored on the stack.
unsigned waiting_in(ArrayRef<Instruction*> order, const Shapes& shapes, unsigned few) {
  DenseMap<const Value*, unsigned> made_at;
  SmallPtrSet<const Value*, 32> waiting;
  for (const Instruction* each : order) {
    for (const Value* operand : each->operand_values())
      if (made_at.size() - made_at.lookup_or(operand, made_at.size()) > few) waiting.insert(operand);
    if (shapes[each].is_vector()) made_at.try_emplace(each, made_at.size());
  }
  return waiting.size();
}

bool may_pass(Instruction& load, Instruction& effect) {
  const auto* store = dyn_cast<StoreInst>(&effect);
  // Programs for GPUs exchange values through local memory, with their lanes in step and no barrier.
  const bool are_local = store && store->getPointerAddressSpace() == local_space &&
                         getLoadStoreAddressSpace(&load) == local_space;
  return store && store->isSimple() && !are_local && !may_overlap(load, effect);
}

class LazyOrder {
 public:
  LazyOrder(ArrayRef<Instruction*> given, const Shapes& shapes) : movable_(llvm::from_range, given) {
    for (Instruction* each : given) {
      if (const auto* load = dyn_cast<LoadInst>(each); load && load->isSimple()) {
        if (loads_.size() == max_waiting_loads) place(loads_.front());
        erase_if(loads_, [&](Instruction* other) { return order_.contains(other); });
        loads_.push_back(each);
      } else if (each->mayReadOrWriteMemory() || each->mayHaveSideEffects()) {
        for (Instruction* earlier : loads_)
          if (!order_.contains(earlier) && !may_pass(*earlier, *each)) place(earlier);
        place(each);
      } else if ((as_piecewise(*each) && !shapes[each].is_vector()) || is_collective(primitive_of(each))) {
        place(each);  // behind a store, a tile could no longer speculate on it
      }
    }
    for_each(given, [&](Instruction* each) { place(each); });
  }

  ArrayRef<Instruction*> order() const { return order_.getArrayRef(); }

 private:
  bool is_pending(Value* value) const {
    auto* instruction = dyn_cast<Instruction>(value);
    return instruction && movable_.contains(instruction) && !order_.contains(instruction);
  }

  // After what it needs. Of that, the latest comes first, since it tends to end the longest chain.
  void place(Instruction* wanted) {
    for (SmallVector<Instruction*> stack{wanted}; !stack.empty();) {
      Instruction* next = nullptr;
      for (Value* operand : stack.back()->operand_values())
        if (is_pending(operand) && (!next || next->comesBefore(cast<Instruction>(operand))))
          next = cast<Instruction>(operand);
      if (next)
        stack.push_back(next);
      else
        order_.insert(stack.pop_back_val());
    }
  }

  const SmallPtrSet<Instruction*, 32> movable_;
  SmallVector<Instruction*> loads_;
  Order order_;
};

}  // namespace

void order_for_registers(Function& function, const VectorUnit& unit) {
  // A tile of two vectors fills the registers with this many.
  const unsigned few = unit.registers / 2;
  if (none_of(function, [&](const BasicBlock& block) { return block.size() > 4 * few; })) return;
  const Flow flow(function);
  const SmallVector<unsigned, 3> dimensions = dimensions_used(function);
  const Shapes shapes = Shapes::likely(flow, {.lane_dimension = dimensions.empty() ? 0 : dimensions.front()});
  for (BasicBlock& block : function) {
    const SmallVector<Instruction*> given(
        make_pointer_range(make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator())));
    const unsigned pressure = pressure_of(given, block, shapes);
    if (pressure <= few) continue;
    const LazyOrder lazy(given, shapes);
    if (4 * pressure_of(lazy.order(), block, shapes) > 3 * pressure &&
        3 * waiting_in(lazy.order(), shapes, few) >= waiting_in(given, shapes, few))
      continue;
    for (Instruction* each : lazy.order()) each->moveBefore(block.getTerminator()->getIterator());
  }
}

}  // namespace tandem::compiler
