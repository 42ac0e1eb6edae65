#include "compiler/rtl/engine/accumulators.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/evolution.hpp"

using namespace llvm;

namespace tandem::rtl {
namespace {

using ByObject = MapVector<Value*, SmallVector<Instruction*>>;

std::string delay_attribute(const Argument& read) {
  return "tandem.delayed-past-" + std::to_string(read.getArgNo());
}

// Empty if the loop does anything to memory but plain accesses to known objects.
ByObject accesses_of(const Loop& loop) {
  ByObject accesses;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& each : *block) {
      if (!each.mayReadOrWriteMemory()) continue;
      if (!isa<LoadInst, StoreInst>(each) || each.isAtomic() || each.isVolatile()) return {};
      Value* object = getUnderlyingObject(getLoadStorePointerOperand(&each), 0);
      if (!isa<Argument, GlobalVariable, AllocaInst>(object)) return {};
      accesses[object].push_back(&each);
    }
  }
  return accesses;
}

// Only if every visit stores, since a store of the old value could undo another work-item's.
bool is_accumulator(const Loop& loop, ArrayRef<Instruction*> accesses, compiler::Evolution& evolution) {
  const auto place = [&](Instruction* access) {
    return std::pair(evolution.scalars.getSCEV(getLoadStorePointerOperand(access)), getLoadStoreType(access));
  };
  SmallVector<BasicBlock*> exits;
  loop.getExitingBlocks(exits);
  const auto always_stores = [&](const Instruction* access) {
    return isa<StoreInst>(access) && all_of(exits, [&](const BasicBlock* exit) {
             return evolution.dominators.dominates(access->getParent(), exit);
           });
  };
  bool has_moved = false;
  return all_equal(map_range(accesses, place)) && any_of(accesses, always_stores) &&
         evolution.scalars.isLoopInvariant(place(accesses.front()).first, &loop) &&
         loop.makeLoopInvariant(getLoadStorePointerOperand(accesses.front()), has_moved);
}

void hold(const Loop& loop, ArrayRef<Instruction*> accesses) {
  Value* pointer = getLoadStorePointerOperand(accesses.front());
  Type* type = getLoadStoreType(accesses.front());
  IRBuilder<> builder(&loop.getHeader()->getParent()->getEntryBlock().front());
  Value* variable = builder.CreateAlloca(type);
  const auto copy_before = [&](Instruction* next, Value* from, Value* to) {
    builder.SetInsertPoint(next);
    builder.SetCurrentDebugLocation(accesses.front()->getDebugLoc());
    builder.CreateStore(builder.CreateLoad(type, from), to);
  };
  copy_before(loop.getLoopPreheader()->getTerminator(), pointer, variable);
  SmallVector<BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock* exit : exits) copy_before(&*exit->getFirstInsertionPt(), variable, pointer);
  for (Instruction* access : accesses) access->setOperand(isa<StoreInst>(access) ? 1 : 0, variable);
}

}  // namespace

void hold_accumulators(Function& kernel) {
  compiler::Evolution evolution(kernel);
  const SmallVector<Loop*, 4> loops = evolution.loops.getLoopsInPreorder();
  for (const Loop* loop : reverse(loops)) {
    const ByObject by_object = accesses_of(*loop);
    for (const auto& [object, accesses] : by_object) {
      if (isa<AllocaInst>(object) || !is_accumulator(*loop, accesses, evolution)) continue;
      hold(*loop, accesses);
      auto* written = dyn_cast<Argument>(object);
      for (const Value* other : make_first_range(by_object)) {
        if (written && isa<Argument>(other))
          written->addAttr(Attribute::get(kernel.getContext(), delay_attribute(*cast<Argument>(other))));
      }
    }
  }
}

void hold_bounds(Function& kernel) {
  compiler::Evolution evolution(kernel);
  for (const Loop* loop : evolution.loops.getLoopsInPreorder()) {
    const ICmpInst* test = loop->getLatchCmpInst();
    const ByObject by_object = accesses_of(*loop);
    const auto may_change = [](const auto& entry) {
      return !isa<AllocaInst>(entry.first) && any_of(entry.second, IsaPred<StoreInst>);
    };
    if (!test || by_object.empty() || any_of(by_object, may_change)) continue;
    for (Value* side : test->operands()) {
      auto* bound = dyn_cast<LoadInst>(isa<CastInst>(side) ? cast<CastInst>(side)->getOperand(0) : side);
      bool has_moved = false;
      if (bound && loop->contains(bound) &&
          !isa<AllocaInst>(getUnderlyingObject(bound->getPointerOperand(), 0)) &&
          loop->makeLoopInvariant(bound->getPointerOperand(), has_moved))
        bound->moveBefore(loop->getLoopPreheader()->getTerminator()->getIterator());
    }
  }
}

bool were_stores_delayed(const Argument& written, const Argument& read) {
  return written.getParent()->getAttributes().hasParamAttr(written.getArgNo(), delay_attribute(read));
}

}  // namespace tandem::rtl
