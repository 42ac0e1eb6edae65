#include "compiler/passes/cut_barriers.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <set>

#include "compiler/ir/primitives.hpp"
#include "compiler/passes/barrier_state.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr size_t max_copies = 4;

// A block is copied into each region that reaches it, so n optional barriers in a row would make
// n * n copies. A further barrier where all items pass anyway puts an end to that.
void limit_copies(const Flow& flow, const Divergence& divergence) {
  DenseMap<const BasicBlock*, std::set<const Value*>> starts_at_end;
  for (BasicBlock* block : flow.blocks()) {
    std::set<const Value*> starts;
    if (block->isEntryBlock()) starts.insert(block);
    for (const BasicBlock* predecessor : predecessors(block)) starts.merge(starts_at_end.lookup(predecessor));
    if (starts.size() > max_copies && !succ_empty(block) && divergence.runs_together(block))
      add_barrier_before(*block->getFirstInsertionPt());
    for (const Instruction& instruction : *block)
      if (primitive_of(&instruction) == Primitive::barrier) starts = {&instruction};
    starts_at_end[block] = std::move(starts);
  }
}

// Where work-items may part and go on to different barriers. Those that head for the end do not count.
Divergence parting_of(const Flow& flow, const Divergence& divergence) {
  SmallPtrSet<const BasicBlock*, 16> ignored(llvm::from_range, flow.blocks());
  SmallVector<const BasicBlock*> pending;
  for (const CallInst* barrier : calls_of(flow.function(), Primitive::barrier))
    pending.push_back(barrier->getParent());
  while (!pending.empty())
    if (const BasicBlock* block = pending.pop_back_val(); ignored.erase(block))
      append_range(pending, predecessors(block));
  Divergence parting(flow, std::move(ignored));
  for (const BasicBlock* block : flow.blocks())
    if (divergence.splits(block)) parting.split_at(block);
  return parting;
}

// Items that pass a barrier by must not start a loop's next round before those that wait there.
void close_rounds(const Flow& flow, const Divergence& parting) {
  for (const CallInst* barrier : calls_of(flow.function(), Primitive::barrier)) {
    const BasicBlock* block = barrier->getParent();
    bool is_passed_by = false;
    for (const Loop* loop = flow.loops().getLoopFor(block); loop; loop = loop->getParentLoop()) {
      const Scope& scope = flow.scope(loop);
      is_passed_by |= parting.is_conditional(scope.nodes[scope.index.at(block)]);
      if (is_passed_by) add_barrier_before(*loop->getLoopLatch()->getTerminator());
      is_passed_by |= parting.splits(loop);
      block = loop->getHeader();
    }
  }
}

bool all_arrive(const Flow& flow, const Divergence& divergence) {
  return all_of(calls_of(flow.function(), Primitive::barrier),
                [&](const CallInst* barrier) { return divergence.runs_together(barrier->getParent()); });
}

Value* address_of(IRBuilder<>& builder, Home home, Type* type) {
  if (home.kind == Home::frame)
    return displaced(builder, call_primitive(builder, Primitive::frame, builder.getPtrTy()), home.start);
  return slot_address(builder, home.start, builder.GetInsertBlock()->getDataLayout().getTypeAllocSize(type));
}

StoreInst* save(IRBuilder<>& builder, Value* value, Home home) {
  Value* stored = builder.CreateZExt(value, stored_type(value->getType()));
  return builder.CreateAlignedStore(stored, address_of(builder, home, stored->getType()), Align(1));
}

LoadInst* fetch(IRBuilder<>& builder, Type* type, Home home) {
  return builder.CreateAlignedLoad(stored_type(type), address_of(builder, home, stored_type(type)), Align(1));
}

class Cutter {
 public:
  Cutter(Function& kernel, ItemMemory& memory) : kernel_(kernel), builder_(kernel.getContext()) {
    const Flow flow(kernel);
    const Shapes shapes = Shapes::of_group(flow);
    limit_copies(flow, shapes.divergence());
    bool items_part = false;
    if (!all_arrive(flow, shapes.divergence())) {
      waits_at_ = {Home::arena, memory.reserve(4, Align(4))};
      const Divergence parting = parting_of(flow, shapes.divergence());
      items_part = !all_arrive(flow, parting);
      close_rounds(flow, parting);
    }
    SmallVector<Instruction*> calls;
    for (BasicBlock* block : flow.blocks())
      for (Instruction& each : *block)
        if (primitive_of(&each) == Primitive::barrier) calls.push_back(&each);
    for (Instruction* call : calls) {
      barriers_.push_back(call->getParent()->splitBasicBlock(call));
      barriers_.back()->splitBasicBlock(call->getNextNode());
      regions_after_[barriers_.back()] = barriers_.size();
      call->eraseFromParent();
    }
    state_ = plan_barrier_state(kernel, barriers_, shapes, items_part, memory);
  }

  Regions run() {
    if (waits_at_) mark_finished_items();
    SmallVector<BasicBlock*> starts{&kernel_.getEntryBlock()};
    for (unsigned barrier = 0; barrier < barriers_.size(); ++barrier) starts.push_back(cut_at(barrier));
    // A value now has a definition after each barrier that it crosses; a variable sorts them out.
    for (const auto& [value, copies] : restored_) {
      AllocaInst* variable = DemoteRegToStack(*value);
      if (!variable) continue;
      for (const auto& [copy, position] : copies) IRBuilder<>(position).CreateStore(copy, variable);
      variables_.insert(variable);
    }
    Regions regions{.frame_bytes = state_.frame_bytes};
    for (BasicBlock* start : starts) regions.list.push_back(extract(start));
    kernel_.eraseFromParent();
    return regions;
  }

 private:
  void mark_finished_items() {
    for (BasicBlock& block : kernel_) {
      if (!isa<ReturnInst>(block.getTerminator())) continue;
      builder_.SetInsertPoint(block.getTerminator());
      save(builder_, builder_.getInt32(0), *waits_at_);
    }
  }

  // Ends the flow at the barrier, and gives the block that takes it up again.
  BasicBlock* cut_at(unsigned barrier) {
    BasicBlock* block = barriers_[barrier];
    BasicBlock* resume = BasicBlock::Create(kernel_.getContext(), "resume", &kernel_);
    Instruction* onwards = block->getTerminator();
    onwards->moveBefore(*resume, resume->end());
    ConstantInt* number = builder_.getInt32(barrier + 1);

    DenseMap<Value*, Value*> copies;
    for (const auto& [value, crossing] : state_.values) {
      if (!crossing.barriers[barrier]) continue;
      builder_.SetInsertPoint(block);
      if (crossing.home.kind != Home::recomputed)
        homes_[save(builder_, value, crossing.home)] = crossing.home;
      builder_.SetInsertPoint(onwards);
      restored_[value].emplace_back(restore(value, copies), onwards);
    }
    builder_.SetInsertPoint(block);
    save(builder_, builder_.getInt8(1), {Home::frame, barrier + 1});
    if (waits_at_) save(builder_, number, *waits_at_);
    builder_.CreateRetVoid();
    if (!waits_at_) return resume;

    // Items that have returned, as programs written for GPUs let them, or wait elsewhere must not run on.
    BasicBlock* check = BasicBlock::Create(kernel_.getContext(), "check", &kernel_);
    BasicBlock* absent = BasicBlock::Create(kernel_.getContext(), "absent", &kernel_);
    IRBuilder<>(absent).CreateRetVoid();
    builder_.SetInsertPoint(check);
    builder_.CreateCondBr(builder_.CreateICmpEQ(fetch(builder_, number->getType(), *waits_at_), number),
                          resume, absent);
    return check;
  }

  Value* restore(Value* value, DenseMap<Value*, Value*>& copies) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction) return value;
    if (Value* copy = copies.lookup(value)) return copy;
    const Home home = state_.values.find(instruction)->second.home;
    if (home.kind != Home::recomputed) {
      LoadInst* load = fetch(builder_, value->getType(), home);
      homes_[load] = home;
      return copies[value] = builder_.CreateTrunc(load, value->getType());
    }
    Instruction* copy = instruction->clone();
    for (Use& operand : copy->operands()) operand.set(restore(operand, copies));
    return copies[value] = builder_.Insert(copy);
  }

  Region extract(BasicBlock* start) {
    const SmallVector<BasicBlock*> blocks(depth_first(start));
    // A tile may change the frame before the next one reads it, so its values come in as arguments.
    SmallVector<Instruction*> inputs;
    SmallVector<Instruction*> transfers;
    for (BasicBlock* block : blocks) {
      for (Instruction& instruction : *block) {
        const auto found = homes_.find(&instruction);
        if (found == homes_.end()) continue;
        transfers.push_back(&instruction);
        if (isa<LoadInst>(instruction) && found->second.kind == Home::frame) inputs.push_back(&instruction);
      }
    }
    SmallVector<Type*> parameters(kernel_.getFunctionType()->params());
    for (const Instruction* input : inputs) parameters.push_back(input->getType());
    Region region{Function::Create(FunctionType::get(builder_.getVoidTy(), parameters, false),
                                   Function::InternalLinkage, "region", kernel_.getParent())};
    region.function->setAttributes(kernel_.getAttributes());
    for (const BasicBlock* block : blocks)
      region.lowest_successor = std::min(region.lowest_successor, regions_after_.lookup_or(block, UINT_MAX));

    ValueToValueMapTy copies;
    const SmallVector<AllocaInst*> variables = copy_blocks(blocks, *region.function, copies);
    for (auto [input, argument] : zip(inputs, drop_begin(region.function->args(), kernel_.arg_size()))) {
      copies[input]->replaceAllUsesWith(&argument);
      region.frame_inputs.push_back(homes_.at(input).start);
    }
    DominatorTree dominators(*region.function);
    PromoteMemToReg(variables, dominators);
    drop_unchanged_saves(transfers, copies);
    return region;
  }

  SmallVector<AllocaInst*> copy_blocks(ArrayRef<BasicBlock*> blocks, Function& region,
                                       ValueToValueMapTy& copies) {
    for (auto [argument, copy] : zip(kernel_.args(), region.args())) copies[&argument] = &copy;
    SmallVector<BasicBlock*> copied;
    for (BasicBlock* block : blocks)
      copies[block] = copied.emplace_back(CloneBasicBlock(block, copies, "", &region));
    SmallSetVector<AllocaInst*, 16> variables;
    for (BasicBlock* block : copied) {
      for (PHINode& phi : block->phis())
        phi.removeIncomingValueIf([&](unsigned index) { return !copies.count(phi.getIncomingBlock(index)); },
                                  false);
      for (Instruction& instruction : *block) {
        auto* variable = dyn_cast_or_null<AllocaInst>(getLoadStorePointerOperand(&instruction));
        if (!variables_.contains(variable)) continue;
        if (!copies.count(variable))
          copies[variable] =
              IRBuilder<>(copied.front(), copied.front()->begin()).CreateAlloca(variable->getAllocatedType());
        variables.insert(cast<AllocaInst>(copies[variable]));
      }
    }
    for (Instruction& instruction : instructions(region))
      RemapInstruction(&instruction, copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    return SmallVector<AllocaInst*>(variables.getArrayRef());
  }

  void drop_unchanged_saves(ArrayRef<Instruction*> transfers, ValueToValueMapTy& copies) {
    DenseMap<const Value*, Home> fetched_from;
    for (Instruction* transfer : transfers) {
      if (isa<LoadInst>(transfer)) {
        fetched_from[copies[transfer]] = homes_.at(transfer);
      } else if (auto* store = cast<StoreInst>(copies[transfer]);
                 fetched_from.lookup(store->getValueOperand()) == homes_.at(transfer)) {
        store->eraseFromParent();
      }
    }
  }

  Function& kernel_;
  IRBuilder<> builder_;
  SmallVector<BasicBlock*> barriers_;
  DenseMap<const BasicBlock*, unsigned> regions_after_;  // for each of them
  BarrierState state_;
  std::optional<Home> waits_at_;              // for each item, the region that it goes on with
  DenseMap<const Instruction*, Home> homes_;  // of the loads and stores that carry values across
  MapVector<Instruction*, SmallVector<std::pair<Value*, Instruction*>>> restored_;
  SmallPtrSet<const AllocaInst*, 16> variables_;
};

}  // namespace

Regions cut_barriers(Function& kernel, ItemMemory& memory) {
  if (calls_of(kernel, Primitive::barrier).empty()) return {{{&kernel}}};
  return Cutter(kernel, memory).run();
}

}  // namespace tandem::compiler
