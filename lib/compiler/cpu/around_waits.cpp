#include "compiler/cpu/around_waits.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/shapes.hpp"
#include "compiler/analysis/waits.hpp"
#include "compiler/cpu/vectorize/obstacles.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// Enough for a lock that another thread holds, and few enough not to keep the rest of the group waiting.
constexpr unsigned rounds_between_yields = 64;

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

bool yields_apart_beside_collectives(const Flow& flow, SubGroups sub_groups) {
  Function& kernel = flow.function();
  if (calls_of(kernel, Primitive::yield).empty()) return false;
  const Shapes shapes =
      Shapes::of_tile(flow, {.width = sub_groups.size, .partial = true, .is_sub_group = true});
  const Divergence parting = shapes.divergence().on_the_way_to(
      calls_where(kernel, [](Primitive each) { return each == Primitive::yield || is_collective(each); }));
  const auto yields_apart = [&](const Instruction* each) {
    return primitive_of(each) == Primitive::yield && !parting.runs_together(each->getParent());
  };
  SmallVector<Instruction*> starts{&kernel.front().front()};
  for (CallInst* barrier : calls_of(kernel, Primitive::barrier)) starts.push_back(barrier->getNextNode());
  return any_of(starts, [&](Instruction* start) {
    const SmallVector<Instruction*> stretch = stretch_from(*start);
    return any_of(stretch, yields_apart) &&
           any_of(stretch, [](const Instruction* each) { return is_collective(primitive_of(each)); });
  });
}

void add_yield(BasicBlock& header, BasicBlock& preheader) {
  BasicBlock* latch =
      *find_if(predecessors(&header), [&](const BasicBlock* each) { return each != &preheader; });
  BasicBlock* way_back = SplitBlockPredecessors(&header, latch, "");
  IRBuilder<> builder(&header.front());
  PHINode* rounds = builder.CreatePHI(builder.getInt32Ty(), 2);
  builder.SetInsertPoint(way_back->getTerminator());
  Value* next = builder.CreateAnd(builder.CreateAdd(rounds, builder.getInt32(1)), rounds_between_yields - 1);
  rounds->addIncoming(builder.getInt32(0), &preheader);
  rounds->addIncoming(next, way_back);
  add_stop_before(*SplitBlockAndInsertIfThen(builder.CreateIsNull(next), way_back->getTerminator(), false),
                  Primitive::yield);
}

}  // namespace

void add_yields(Function& kernel) {
  SmallMapVector<BasicBlock*, BasicBlock*, 4> preheaders;
  {
    const Flow flow(kernel);
    for (const Wait& wait : find_waits(flow))
      preheaders[wait.loop->getHeader()] = wait.loop->getLoopPreheader();
  }
  if (preheaders.empty()) return;
  for (const auto& [header, preheader] : preheaders) add_yield(*header, *preheader);
  normalize_flow(kernel);
}

void separate_collectives(Function& kernel, SubGroups sub_groups) {
  const SmallVector<CallInst*> collectives = calls_where(kernel, is_collective);
  if (collectives.empty()) return;
  const Flow flow(kernel);
  const std::optional<Obstacle> obstacle = find_obstacle(flow);
  if (!obstacle || (!obstacle->is_absolute && !yields_apart_beside_collectives(flow, sub_groups))) return;
  SmallPtrSet<const Loop*, 8> closed;
  for (CallInst* collective : collectives) {
    add_stop_before(*collective, Primitive::meet);
    add_stop_before(*collective->getNextNode(), Primitive::yield);
    // No lane may start a loop's next round while others are still in this one.
    for (const Loop* loop = flow.loops().getLoopFor(collective->getParent());
         loop && closed.insert(loop).second; loop = loop->getParentLoop())
      for (const Primitive stop : {Primitive::meet, Primitive::yield})
        add_stop_before(*loop->getLoopLatch()->getTerminator(), stop);
  }
}

void unshare_guarded_loads(Function& kernel) {
  if (calls_where(kernel, is_stop).empty()) return;
  const Flow flow(kernel);
  const SmallVector<Wait, 2> waits = find_waits(flow);
  if (waits.empty()) return;
  const Shapes shapes = Shapes::of_group(flow);
  for (const Wait& wait : waits)
    for (Instruction* each : stretch_from(wait.loop->getHeader()->front()))
      if (auto* load = dyn_cast<LoadInst>(each); load && shapes[load].is_uniform()) load->setVolatile(true);
}

}  // namespace tandem::compiler
