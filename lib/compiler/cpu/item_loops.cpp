#include "compiler/cpu/item_loops.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/cpu/vectorize/branches.hpp"
#include "compiler/cpu/vectorize/values.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/arguments.hpp"
#include "compiler/passes/barrier_state.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

using cpu::WorkGroup;
using Ids = std::array<Value*, 3>;

// Out of a longer step, LLVM would hoist so many values that most only go to the stack, and would take
// quadratic time over them.
constexpr unsigned max_instructions_in_loop = 4000;

Function* create_function(Module& module, unsigned pointers, const Twine& name, ArrayRef<Type*> numbers = {},
                          Type* result = nullptr) {
  LLVMContext& context = module.getContext();
  SmallVector<Type*> parameters(pointers, PointerType::get(context, 0));
  append_range(parameters, numbers);
  Function* function =
      Function::Create(FunctionType::get(result ? result : Type::getVoidTy(context), parameters, false),
                       Function::InternalLinkage, name, module);
  BasicBlock::Create(context, "entry", function);
  return function;
}

class ItemLoops {
 public:
  // The function's first parameters are the arguments, the group and the frame.
  ItemLoops(const Region& region, const GroupContext& context, Function* function)
      : region_(region),
        context_(context),
        function_(function),
        builder_(&function_->getEntryBlock()),
        frame_(function_->getArg(2)) {
    Value* group = function_->getArg(1);
    for (size_t field = 0; field < sizeof(WorkGroup); field += sizeof(size_t))
      words_.push_back(load_group_field(builder_, group, word_type(builder_), field));
    arena_ = load_group_field(builder_, group, builder_.getPtrTy(), offsetof(WorkGroup, arena));
    local_memory_ =
        load_group_field(builder_, group, builder_.getPtrTy(local_space), offsetof(WorkGroup, local_memory));
    arguments_ =
        load_arguments(builder_, function_->getArg(0), local_memory_, *region.function, context.kernel);
  }

  Function* run(const Flow& flow, const Plan& plan) {
    // Once, since the first tile may change them.
    for (const uint64_t offset : region_.frame_inputs) {
      Type* type = region_.function->getArg(arguments_.size())->getType();
      arguments_.push_back(builder_.CreateAlignedLoad(type, displaced(builder_, frame_, offset), Align(8)));
    }
    for (const CallInst* call : calls_of(*region_.function, Primitive::idle_from)) {
      AllocaInst*& end = ends_[primitive_argument(call)];
      if (end) continue;
      end = builder_.CreateAlloca(word_type(builder_));
      builder_.CreateStore(size(primitive_argument(call)), end);
    }
    if (!plan.full && !plan.partial) {
      run_singly(flow);
    } else if (const Tile& tile = plan.full ? *plan.full : *plan.partial; plan.fewest_lanes > 1) {
      BasicBlock* few = new_block(builder_, "few");
      BasicBlock* many = new_block(builder_, "many");
      builder_.CreateCondBr(builder_.CreateICmpUGE(size(tile.lane_dimension), number(plan.fewest_lanes)),
                            many, few);
      builder_.SetInsertPoint(many);
      run_tiles(flow, plan);
      builder_.CreateRetVoid();
      builder_.SetInsertPoint(few);
      run_singly(flow);
    } else {
      run_tiles(flow, plan);
    }
    builder_.CreateRetVoid();
    EliminateUnreachableBlocks(*function_);
    if (const auto ends = filter_to_vector(ends_, [](const AllocaInst* end) { return end != nullptr; });
        !ends.empty()) {
      DominatorTree dominators(*function_);
      PromoteMemToReg(ends, dominators);
    }
    return function_;
  }

 private:
  Value* word(size_t field, unsigned dimension) { return words_[field / sizeof(size_t) + dimension]; }
  Value* number(uint64_t value) { return ConstantInt::get(word_type(builder_), value); }

  Value* size(unsigned dimension) {
    return items_along(builder_, context_.extents, dimension,
                       [&](unsigned d) { return word(offsetof(WorkGroup, size), d); });
  }

  // Runs at least once. The body may bring `end` forward.
  void loop(Value* from, Value* to, unsigned step, Value*& index, function_ref<void()> body,
            AllocaInst* end = nullptr) {
    if (isa<ConstantInt>(to) && cast<ConstantInt>(to)->getZExtValue() <= step) {
      index = from;
      return body();
    }
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* start = new_block(builder_, "items");
    builder_.CreateBr(start);
    builder_.SetInsertPoint(start);
    PHINode* phi = builder_.CreatePHI(from->getType(), 2);
    index = phi;
    body();
    Value* next = builder_.CreateNUWAdd(phi, number(step));
    phi->addIncoming(from, before);
    phi->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = new_block(builder_, "items.done");
    if (end) to = builder_.CreateLoad(word_type(builder_), end);
    builder_.CreateCondBr(builder_.CreateICmpULT(next, to), start, after);
    builder_.SetInsertPoint(after);
  }

  void for_each(unsigned dimension, Ids& ids, function_ref<void()> body, unsigned step = 1) {
    loop(number(0), size(dimension), step, ids[dimension], body, ends_[dimension]);
  }

  void run_singly(const Flow& flow) {
    Ids ids;
    for_each(2, ids,
             [&] { for_each(1, ids, [&] { for_each(0, ids, [&] { run_step(flow.function(), ids); }); }); });
  }

  void run_tiles(const Flow& flow, const Plan& plan) {
    const Tile& tile = plan.full ? *plan.full : *plan.partial;
    const unsigned lanes = tile.lane_dimension;
    const unsigned rows = tile.row_dimension;
    Ids ids;
    const auto run_row = [&] { for_each(lanes, ids, [&] { run_tile(flow, plan, tile, ids); }, tile.span()); };
    for_each(3 - lanes - rows, ids, [&] { for_each(rows, ids, run_row, tile.rows); });
  }

  void run_tile(const Flow& flow, const Plan& plan, const Tile& tile, const Ids& ids) {
    const unsigned lanes = tile.lane_dimension;
    const unsigned rows = tile.row_dimension;
    if (!plan.partial) {
      run_step(*widen(flow, tile, context_.unit, context_.callees), ids);
      return;
    }
    Value* lanes_end = builder_.CreateNUWAdd(ids[lanes], number(tile.span()));
    Value* rows_end = builder_.CreateNUWAdd(ids[rows], number(tile.rows));
    BasicBlock* done = new_block(builder_, "tile.done");
    if (plan.full) {
      BasicBlock* full = new_block(builder_, "full");
      BasicBlock* partial = new_block(builder_, "partial");
      Value* fits = builder_.CreateAnd(builder_.CreateICmpULE(lanes_end, size(lanes)),
                                       builder_.CreateICmpULE(rows_end, size(rows)));
      builder_.CreateCondBr(fits, full, partial, mostly_true(builder_.getContext()));
      builder_.SetInsertPoint(full);
      Value* ran = run_step(*widen(flow, tile, context_.unit, context_.callees), ids);
      builder_.CreateCondBr(ran, done, partial, mostly_true(builder_.getContext()));
      builder_.SetInsertPoint(partial);
    }
    Ids inner = ids;
    const auto over = [&](unsigned dimension, Value* end, unsigned items, unsigned step,
                          function_ref<void()> body) {
      if (items == step) return body();
      loop(ids[dimension], minimum(end, size(dimension)), step, inner[dimension], body);
    };
    over(rows, rows_end, tile.rows, 1, [&] {
      over(lanes, lanes_end, tile.span(), tile.width, [&] {
        Value* active = minimum(builder_.CreateSub(size(lanes), inner[lanes]), number(tile.width));
        run_step(*widen(flow, *plan.partial, context_.unit, context_.callees), inner,
                 builder_.CreateTrunc(active, builder_.getInt32Ty()));
      });
    });
    builder_.CreateBr(done);
    builder_.SetInsertPoint(done);
  }

  Value* minimum(Value* a, Value* b) { return builder_.CreateBinaryIntrinsic(Intrinsic::umin, a, b); }

  // Runs the body of a tile or a region, and gives what it returns.
  Value* run_step(Function& body, const Ids& ids, Value* active_lanes = nullptr) {
    if (context_.has_debug_info || body.getInstructionCount() <= max_instructions_in_loop)
      return splice(body, ids, active_lanes);
    SmallVector<Value*> arguments{function_->getArg(0),
                                  function_->getArg(1),
                                  frame_,
                                  ids[0],
                                  ids[1],
                                  ids[2],
                                  active_lanes ? active_lanes : builder_.getInt32(0)};
    append_range(arguments, ArrayRef(arguments_).take_back(region_.frame_inputs.size()));
    const auto numbers = map_to_vector(drop_begin(arguments, 3), std::mem_fn(&Value::getType));
    Function* step = create_function(*function_->getParent(), 3, "step", numbers, builder_.getInt1Ty());
    ItemLoops inner(region_, context_, step);
    append_range(inner.arguments_, make_pointer_range(drop_begin(step->args(), 7)));
    inner.builder_.CreateRet(
        inner.splice(body, {step->getArg(3), step->getArg(4), step->getArg(5)}, step->getArg(6)));
    return builder_.CreateCall(step, arguments);
  }

  Value* splice(Function& body, const Ids& ids, Value* active_lanes) {
    for (auto [parameter, argument] : zip_equal(body.args(), arguments_))
      parameter.replaceAllUsesWith(argument);
    BasicBlock* after = new_block(builder_, "step.done");
    PHINode* result = IRBuilder<>(after).CreatePHI(builder_.getInt1Ty(), 2);
    builder_.CreateBr(&body.getEntryBlock());
    for (Instruction& instruction : make_early_inc_range(instructions(body))) {
      builder_.SetInsertPoint(&instruction);
      if (isa<AllocaInst>(instruction)) {
        instruction.moveBefore(function_->getEntryBlock().begin());
      } else if (auto* end = dyn_cast<ReturnInst>(&instruction)) {
        result->addIncoming(end->getReturnValue() ? end->getReturnValue() : builder_.getTrue(),
                            end->getParent());
        ReplaceInstWithInst(end, BranchInst::Create(after));
      } else if (Value* bound = bind(instruction, ids, active_lanes)) {
        instruction.replaceAllUsesWith(bound);
        instruction.eraseFromParent();
      }
    }
    function_->splice(after->getIterator(), &body);
    body.deleteBody();
    builder_.SetInsertPoint(after);
    builder_.SetCurrentDebugLocation({});
    return result;
  }

  Value* bind(Instruction& call, const Ids& ids, Value* active_lanes) {
    switch (primitive_of(&call)) {
      case Primitive::local_id: return builder_.CreateTrunc(ids[primitive_argument(&call)], call.getType());
      case Primitive::global_id: {
        const unsigned dimension = primitive_argument(&call);
        return builder_.CreateTrunc(
            builder_.CreateAdd(word(offsetof(WorkGroup, first_id), dimension), ids[dimension]),
            call.getType());
      }
      case Primitive::group_word: return words_[primitive_argument(&call)];
      case Primitive::local_memory: return local_memory_;
      case Primitive::arena: return arena_;
      case Primitive::frame: return frame_;
      case Primitive::slot: return builder_.getInt32(0);
      case Primitive::slot_count: return builder_.getInt32(1);
      case Primitive::active_lanes: return active_lanes;
      case Primitive::offset: return builder_.CreateSExt(call.getOperand(0), call.getType());
      case Primitive::idle_from:
        if (AllocaInst* end = ends_[primitive_argument(&call)])
          builder_.CreateStore(minimum(builder_.CreateLoad(word_type(builder_), end), call.getOperand(1)),
                               end);
        return builder_.getTrue();
      case Primitive::sub_group_lane:
        return builder_.CreateAnd(builder_.CreateTrunc(ids[0], call.getType()),
                                  context_.extents.sub_groups.size - 1);
      default: return nullptr;
    }
  }

  const Region& region_;
  const GroupContext& context_;
  Function* function_;
  IRBuilder<> builder_;
  Value* frame_;
  Value* arena_ = nullptr;
  Value* local_memory_ = nullptr;
  std::array<AllocaInst*, 3> ends_{};  // of the loops, where later work-items may turn out to be idle
  SmallVector<Value*> words_;
  SmallVector<Value*> arguments_;
};

// Regions that follow no barrier take turns for as long as any is wanted. Then the first one after a barrier
// runs.
Function* build_dispatcher(ArrayRef<Function*> item_loops, const Regions& regions) {
  Function* entry = create_function(*item_loops.front()->getParent(), 2, "");
  IRBuilder<> builder(&entry->getEntryBlock());
  AllocaInst* frame = builder.CreateAlloca(ArrayType::get(builder.getInt64Ty(), regions.frame_bytes / 8));
  builder.CreateMemSet(frame, builder.getInt8(0), frame_header_bytes(item_loops.size()), Align(8));
  const auto flag_of = [&](size_t region) { return displaced(builder, frame, region); };
  const auto run = [&](size_t region) {
    builder.CreateCall(item_loops[region], {entry->getArg(0), entry->getArg(1), frame});
  };
  const auto run_if_wanted = [&](size_t region, BasicBlock* otherwise) {
    BasicBlock* wanted = new_block(builder, "region");
    builder.CreateCondBr(builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), flag_of(region))),
                         wanted, otherwise);
    builder.SetInsertPoint(wanted);
    builder.CreateStore(builder.getInt8(0), flag_of(region));
    run(region);
  };

  SmallVector<BasicBlock*> tests{nullptr};
  while (tests.size() <= item_loops.size()) tests.push_back(new_block(builder, "test"));
  IRBuilder<>(tests.back()).CreateRetVoid();
  const bool takes_turns = !all_of(drop_begin(regions.list), std::mem_fn(&Region::follows_barrier));
  BasicBlock* turns = takes_turns ? new_block(builder, "turns") : nullptr;
  for (auto [number, region] : enumerate(regions.list)) {
    if (number != 0) builder.SetInsertPoint(tests[number]);
    if (number == 0) run(0);
    if (region.follows_barrier) run_if_wanted(number, tests[number + 1]);
    const bool has_run = number == 0 || region.follows_barrier;
    builder.CreateBr(
        has_run && turns
            ? turns
            : tests[has_run ? std::min<size_t>(number + 1, region.lowest_successor) : number + 1]);
  }
  if (!turns) return entry;

  // The first region's flag is free to tell whether any has run in this turn.
  builder.SetInsertPoint(turns);
  builder.CreateStore(builder.getInt8(0), flag_of(0));
  for (auto [number, region] : enumerate(regions.list)) {
    if (number == 0 || region.follows_barrier) continue;
    BasicBlock* next = new_block(builder, "turn");
    run_if_wanted(number, next);
    builder.CreateStore(builder.getInt8(1), flag_of(0));
    builder.CreateBr(next);
    builder.SetInsertPoint(next);
  }
  builder.CreateCondBr(builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), flag_of(0))), turns,
                       tests[1]);
  return entry;
}

}  // namespace

Value* items_along(IRBuilder<>& builder, const Extents& extents, unsigned dimension,
                   function_ref<Value*(unsigned)> given) {
  if (const uint32_t known = extents.group_size[dimension])
    return ConstantInt::get(word_type(builder), known);
  Value* items = given(dimension);
  if (!extents.sub_groups.span_rows) return items;
  for (const unsigned outer : {1, 2}) items = builder.CreateMul(items, given(outer));
  return items;
}

Function* build_item_loops(const Region& region, const Flow& flow, const Plan& plan,
                           const GroupContext& context) {
  return ItemLoops(region, context, create_function(*region.function->getParent(), 3, "items"))
      .run(flow, plan);
}

Function* build_entry(ArrayRef<Function*> item_loops, const Regions& regions) {
  // A kernel without barriers has no frame, and never looks at its third parameter.
  Function* entry = item_loops.size() > 1 ? build_dispatcher(item_loops, regions) : item_loops.front();
  entry->setName(cpu::entry_symbol);
  entry->setLinkage(Function::ExternalLinkage);
  return entry;
}

}  // namespace tandem::compiler
