#include "compiler/passes/cut_barriers.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <set>

#include "binary/kernel_info.hpp"
#include "compiler/analysis/address.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/barrier_state.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr size_t max_copies = 4;

// A block is copied into each region that reaches it, so n optional barriers in a row would make
// n * n copies. A further barrier where all items pass anyway puts an end to that.
void limit_copies(const Flow& flow, const Divergence& divergence, Primitive stop) {
  DenseMap<const BasicBlock*, std::set<const Value*>> starts_at_end;
  for (BasicBlock* block : flow.blocks()) {
    std::set<const Value*> starts;
    if (block->isEntryBlock()) starts.insert(block);
    for (const BasicBlock* predecessor : predecessors(block)) starts.merge(starts_at_end.lookup(predecessor));
    if (starts.size() > max_copies && !succ_empty(block) && divergence.runs_together(block))
      add_stop_before(*block->getFirstInsertionPt(), stop);
    for (const Instruction& instruction : *block)
      if (is_stop(primitive_of(&instruction))) starts = {&instruction};
    starts_at_end[block] = std::move(starts);
  }
}

// Items that pass a barrier by must not start a loop's next round before those that wait there.
void close_rounds(const Flow& flow, const Divergence& parting) {
  for (const CallInst* barrier : calls_of(flow.function(), Primitive::barrier)) {
    const BasicBlock* block = barrier->getParent();
    bool is_passed_by = false;
    for (const Loop* loop = flow.loops().getLoopFor(block); loop; loop = loop->getParentLoop()) {
      const Scope& scope = flow.scope(loop);
      is_passed_by |= parting.is_conditional(scope.nodes[scope.index.at(block)]);
      if (is_passed_by) add_stop_before(*loop->getLoopLatch()->getTerminator(), Primitive::barrier);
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

template <class Access>
Access* marked(Access* access, Home home) {
  IRBuilder<> builder(access);
  access->setMetadata(home_metadata,
                      MDNode::get(access->getContext(),
                                  ConstantAsMetadata::get(builder.getInt64(home.start * 4 + home.kind))));
  return access;
}

StoreInst* save(IRBuilder<>& builder, Value* value, Home home) {
  Value* stored = builder.CreateZExt(value, stored_type(value->getType()));
  return marked(builder.CreateAlignedStore(stored, address_of(builder, home, stored->getType()), Align(1)),
                home);
}

LoadInst* fetch(IRBuilder<>& builder, Type* type, Home home) {
  return marked(
      builder.CreateAlignedLoad(stored_type(type), address_of(builder, home, stored_type(type)), Align(1)),
      home);
}

class Cutter {
 public:
  Cutter(Function& kernel, ItemMemory& memory) : kernel_(kernel), builder_(kernel.getContext()) {
    const Flow flow(kernel);
    const Shapes shapes = Shapes::of_group(flow);
    // No barrier may be added where items wait for each other.
    const bool yields = !calls_of(kernel, Primitive::yield).empty();
    limit_copies(flow, shapes.divergence(), yields ? Primitive::yield : Primitive::barrier);
    Spread spread{.items_part = yields};
    if (yields || !all_arrive(flow, shapes.divergence()))
      waits_at_ = {Home::arena, memory.reserve(4, Align(4))};
    if (yields) {
      for (const BasicBlock* block : flow.blocks())
        if (flow.loops().getLoopFor(block)) spread.out_of_step.insert_range(make_pointer_range(*block));
    } else if (waits_at_) {
      const Divergence parting = shapes.divergence().on_the_way_to(calls_of(kernel, Primitive::barrier));
      spread.items_part = !all_arrive(flow, parting);
      close_rounds(flow, parting);
    }
    SmallVector<Instruction*> calls;
    for (BasicBlock* block : flow.blocks())
      for (Instruction& each : *block)
        if (is_stop(primitive_of(&each))) calls.push_back(&each);
    for (Instruction* call : calls) {
      barriers_.push_back(call->getParent()->splitBasicBlock(call));
      barriers_.back()->splitBasicBlock(call->getNextNode());
      regions_after_[barriers_.back()] = barriers_.size();
      kinds_.push_back(primitive_of(call));
      call->eraseFromParent();
    }
    state_ = plan_barrier_state(kernel, barriers_, shapes, spread, memory);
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
    for (auto [region, kind] : zip_equal(drop_begin(regions.list), kinds_))
      region.follows_barrier = kind == Primitive::barrier;
    unsigned start_of_loop = UINT_MAX;
    for (size_t number = regions.list.size(); number-- > 0;) {
      start_of_loop = std::min(start_of_loop, regions.list[number].lowest_successor);
      if (start_of_loop <= number) regions.list[number].function->addFnAttr(repeats_attribute);
    }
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
    // Those who wait at a barrier come last, and so hold nobody up at a meeting.
    ConstantInt* number =
        builder_.getInt32(barrier + 1 + (kinds_[barrier] == Primitive::barrier ? barriers_.size() : 0));
    const auto flag = [&] { save(builder_, builder_.getInt8(1), {Home::frame, barrier + 1}); };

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
    flag();
    if (waits_at_) save(builder_, number, *waits_at_);
    builder_.CreateRetVoid();
    if (!waits_at_) return resume;

    // Items that have returned, as programs written for GPUs let them, or wait elsewhere must not run on.
    BasicBlock* check = BasicBlock::Create(kernel_.getContext(), "check", &kernel_);
    BasicBlock* absent = BasicBlock::Create(kernel_.getContext(), "absent", &kernel_);
    IRBuilder<>(absent).CreateRetVoid();
    builder_.SetInsertPoint(check);
    Value* own = fetch(builder_, number->getType(), *waits_at_);
    Value* is_first = kinds_[barrier] == Primitive::meet
                          ? builder_.CreateICmpEQ(earliest_in_sub_group(own), number)
                          : nullptr;
    BasicBlock* present = is_first ? BasicBlock::Create(kernel_.getContext(), "present", &kernel_) : resume;
    // All come to a barrier, as a rule, and so a full tile needs no masks.
    MDNode* odds = kinds_[barrier] == Primitive::barrier
                       ? MDBuilder(kernel_.getContext()).createLikelyBranchWeights()
                       : nullptr;
    builder_.CreateCondBr(builder_.CreateICmpEQ(own, number), present, absent, odds);
    if (!is_first) return check;
    BasicBlock* stays = BasicBlock::Create(kernel_.getContext(), "stays", &kernel_);
    IRBuilder<>(present).CreateCondBr(is_first, resume, stays);
    builder_.SetInsertPoint(stays);
    flag();
    builder_.CreateRetVoid();
    return check;
  }

  // Zero, for an item that has ended, counts as the latest.
  Value* earliest_in_sub_group(Value* number) {
    Value* one = builder_.getInt32(1);
    Value* least =
        call_primitive(builder_, Primitive::reduce, number->getType(),
                       {builder_.CreateSub(number, one), builder_.getInt32(Intrinsic::vector_reduce_umin),
                        builder_.getInt32(sub_group_sizes.back())});
    return builder_.CreateAdd(least, one);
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
    for (BasicBlock& block : *region.function)
      if (block.getSinglePredecessor()) FoldSingleEntryPHINodes(&block);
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
  SmallVector<Primitive> kinds_;
  BarrierState state_;
  std::optional<Home> waits_at_;              // for each item, the region that it goes on with
  DenseMap<const Instruction*, Home> homes_;  // of the loads and stores that carry values across
  MapVector<Instruction*, SmallVector<std::pair<Value*, Instruction*>>> restored_;
  SmallPtrSet<const AllocaInst*, 16> variables_;
};

}  // namespace

Regions cut_barriers(Function& kernel, ItemMemory& memory) {
  if (calls_where(kernel, is_stop).empty()) return {{{&kernel}}};
  return Cutter(kernel, memory).run();
}

}  // namespace tandem::compiler
