#include "compiler/cpu/around_waits.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/shapes.hpp"
#include "compiler/analysis/waits.hpp"
#include "compiler/cpu/vectorize/obstacles.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

bool is_collective_call(const Instruction& instruction) { return is_collective(primitive_of(&instruction)); }

// What can run from `first` on, up to the next barriers.
SmallVector<Instruction*> stretch_from(Instruction& first) {
  SmallVector<Instruction*> found;
  SmallPtrSet<const BasicBlock*, 16> seen;
  for (SmallVector<Instruction*> pending{&first}; !pending.empty();) {
    for (Instruction* each = pending.pop_back_val(); each && primitive_of(each) != Primitive::barrier;
         each = each->getNextNode()) {
      found.push_back(each);
      if (!each->isTerminator()) continue;
      for (BasicBlock* next : successors(each))
        if (seen.insert(next).second) pending.push_back(&next->front());
    }
  }
  return found;
}

bool waits_beside_collectives(const Flow& flow, ArrayRef<Instruction*> collectives) {
  SmallPtrSet<const Instruction*, 4> waits;
  // A loop that holds a collective was written for lanes in step.
  for (const Wait& wait : find_waits(flow))
    if (none_of(collectives, [&](const Instruction* each) { return wait.loop->contains(each); }))
      waits.insert(wait.access);
  if (waits.empty()) return false;
  SmallVector<Instruction*> starts{&flow.function().front().front()};
  for (CallInst* barrier : calls_of(flow.function(), Primitive::barrier))
    starts.push_back(barrier->getNextNode());
  return any_of(starts, [&](Instruction* start) {
    const SmallVector<Instruction*> region = stretch_from(*start);
    return any_of(region, [&](const Instruction* each) { return waits.contains(each); }) &&
           any_of(make_pointee_range(region), is_collective_call);
  });
}

}  // namespace

void fence_waits(Function& kernel) {
  SmallVector<Instruction*> writes;
  bool watches = false;
  for (Instruction& each : instructions(kernel)) {
    if (isa<FenceInst>(each) || (!each.isAtomic() && !each.isVolatile())) continue;
    watches |= !each.use_empty();
    if (!isa<LoadInst>(each)) writes.push_back(&each);
  }
  if (!watches || !has_loops(kernel)) return;
  normalize_flow(kernel);
  const Flow flow(kernel);
  const SmallVector<Wait, 2> waits = find_waits(flow);
  if (waits.empty()) return;
  for (Instruction* write : writes) IRBuilder<>(write).CreateFence(AtomicOrdering::Release);
  for (const Wait& wait : waits) {
    SmallVector<BasicBlock*> exits;
    wait.loop->getUniqueExitBlocks(exits);
    for (BasicBlock* exit : exits)
      IRBuilder<>(exit, exit->getFirstInsertionPt()).CreateFence(AtomicOrdering::Acquire);
  }
}

void separate_collectives(Function& kernel) {
  SmallVector<Instruction*> collectives;
  for (Instruction& instruction : instructions(kernel))
    if (is_collective_call(instruction)) collectives.push_back(&instruction);
  if (collectives.empty()) return;
  const Flow flow(kernel);
  const std::optional<Obstacle> obstacle = find_obstacle(flow);
  if (!obstacle || (!obstacle->is_absolute && !waits_beside_collectives(flow, collectives))) return;
  for (Instruction* collective : collectives) {
    add_barrier_before(*collective);
    add_barrier_before(*collective->getNextNode());
  }
}

void unshare_guarded_loads(Function& kernel) {
  if (calls_of(kernel, Primitive::barrier).empty()) return;
  const Flow flow(kernel);
  const SmallVector<Wait, 2> waits = find_waits(flow);
  if (waits.empty()) return;
  const Shapes shapes = Shapes::of_group(flow);
  for (const Wait& wait : waits)
    for (Instruction* each : stretch_from(wait.loop->getHeader()->front()))
      if (auto* load = dyn_cast<LoadInst>(each); load && shapes[load].is_uniform()) load->setVolatile(true);
}

}  // namespace tandem::compiler
