#include "compiler/cpu/vectorize/own_loops.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "compiler/analysis/evolution.hpp"
#include "compiler/cpu/vectorize/branches.hpp"
#include "compiler/cpu/vectorize/layout.hpp"
#include "compiler/cpu/vectorize/obstacles.hpp"
#include "compiler/cpu/vectorize/rounds.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/barrier_state.hpp"
#include "compiler/passes/liberties.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr size_t max_loops = 16;  // each is analysed in a function that the last has changed
constexpr size_t max_accesses = 64;
constexpr size_t long_loop_size = 24;
constexpr unsigned max_width = 64;
constexpr double cycles_per_step = 2;  // of the longest accumulator
constexpr double least_gain = 1.25;

// Local variables have their places by now. A narrowed address still starts at that of its own.
bool are_different_variables(const Address& a, const Address& b, const DataLayout& layout) {
  if (!a.index() || !b.index()) return false;
  const Address first = decompose(a.root, layout);
  const Address second = decompose(b.root, layout);
  const auto is_variable = [](const Address& start) {
    return start.terms.empty() && primitive_of(start.root) == Primitive::local_memory;
  };
  return is_variable(first) && is_variable(second) && first.constant != second.constant;
}

// One round as a function, in which local id 0 counts from a given round on. It leaves the accumulators
// alone, and stores the operands of their steps at that id in arrays.
class Round {
 public:
  Round(const Scope& scope, const Rounds& rounds, ArrayRef<Value*> steps)
      : loop_(*scope.loop), builder_(loop_.getHeader()->getContext()) {
    find_inputs(rounds, steps);
    SmallVector<Type*> types = map_to_vector(inputs_, std::mem_fn(&Value::getType));
    types.push_back(builder_.getInt64Ty());
    for (const Accumulator& accumulator : rounds.accumulators)
      for (const Accumulator::Step& step : accumulator.steps)
        types.append(step.neutral.size(), builder_.getPtrTy());
    function_ = Function::Create(FunctionType::get(builder_.getVoidTy(), types, false),
                                 Function::InternalLinkage, "round", loop_.getHeader()->getModule());
    for (auto [input, parameter] : zip(inputs_, function_->args())) copies_[input] = &parameter;

    builder_.SetInsertPoint(BasicBlock::Create(builder_.getContext(), "entry", function_));
    SmallVector<BasicBlock*> blocks;
    for (BasicBlock* block : loop_.blocks())
      copies_[block] = blocks.emplace_back(CloneBasicBlock(block, copies_, "", function_));
    remapInstructionsInBlocks(blocks, copies_);
    builder_.SetInsertPoint(builder_.CreateBr(blocks.front()));
    lane_ = call_primitive(builder_, Primitive::local_id, builder_.getInt32Ty(), builder_.getInt32(0));
    Instruction* end = ReturnInst::Create(builder_.getContext());
    ReplaceInstWithInst(cast<BasicBlock>(copies_[loop_.getLoopLatch()])->getTerminator(), end);
    count_from_lane(rounds, steps);
    hand_out_terms(rounds, *end);
  }

  ~Round() { function_->eraseFromParent(); }

  Function& function() const { return *function_; }
  ArrayRef<Value*> inputs() const { return inputs_.getArrayRef(); }

  // Each store walks through records of which a round touches only its own. Or nothing else touches its
  // object: lanes store in their order.
  bool is_independent(const Shapes& shapes) {
    SmallVector<Instruction*> accesses;
    for (BasicBlock* block : loop_.blocks())
      for (Instruction& each : *block)
        if (isa<LoadInst, StoreInst>(each)) accesses.push_back(&each);
    if (accesses.size() > max_accesses) return false;
    const DataLayout& layout = function_->getDataLayout();
    for (Instruction* store : make_filter_range(accesses, IsaPred<StoreInst>)) {
      if (any_of(loop_, [&](const Loop* inner) { return inner->contains(store); })) return false;
      const Address written = decompose(getLoadStorePointerOperand(store), layout);
      const Stride stride = shapes[getLoadStorePointerOperand(copies_[store])].lane;
      for (Instruction* other : accesses) {
        const Address touched = decompose(getLoadStorePointerOperand(other), layout);
        if ((other == store && !stride) || are_distinct_objects(written.base, touched.base) ||
            are_different_variables(written, touched, layout))
          continue;
        const auto end = [&](const Address& address, Instruction* access) -> int64_t {
          return address.displacement + layout.getTypeStoreSize(getLoadStoreType(access)).getFixedValue();
        };
        const int64_t extent = std::max(end(written, store), end(touched, other)) -
                               std::min(written.displacement, touched.displacement);
        if (written.base != touched.base || !stride || (extent > *stride && -extent < *stride)) return false;
      }
    }
    return true;
  }

 private:
  void find_inputs(const Rounds& rounds, ArrayRef<Value*> steps) {
    const auto note = [&](Value* value) {
      if (isa<Argument, Instruction>(value) && loop_.isLoopInvariant(value)) inputs_.insert(value);
    };
    for (BasicBlock* block : loop_.blocks())
      for (Instruction& each : *block) for_each(each.operand_values(), note);
    for_each(steps.take_front(rounds.counters.size()), note);
  }

  Value* copy_of(Value* value) { return isa<Constant>(value) ? value : &*copies_[value]; }

  void count_from_lane(const Rounds& rounds, ArrayRef<Value*> steps) {
    for (auto [counter, step] : zip_equal(make_first_range(rounds.counters), steps)) {
      Type* type = counter->getType();
      Value* round = builder_.CreateAdd(builder_.CreateZExtOrTrunc(function_->getArg(inputs_.size()), type),
                                        builder_.CreateZExtOrTrunc(lane_, type));
      auto* phi = cast<PHINode>(copies_[counter]);
      phi->replaceAllUsesWith(builder_.CreateAdd(builder_.CreateMul(round, copy_of(step)),
                                                 phi->getIncomingValueForBlock(loop_.getLoopPreheader())));
      phi->eraseFromParent();
    }
  }

  void hand_out_terms(const Rounds& rounds, Instruction& end) {
    Argument* array = function_->arg_begin() + inputs_.size() + 1;
    SmallVector<AllocaInst*> variables;
    for (const Accumulator& accumulator : rounds.accumulators) {
      for (const auto& [instruction, total, neutrals] : accumulator.steps) {
        auto* step = cast<Instruction>(copies_[instruction]);
        for (auto [index, neutral] : enumerate(neutrals)) {
          AllocaInst* term = variables.emplace_back(builder_.CreateAlloca(neutral->getType()));
          builder_.CreateStore(neutral, term);
          IRBuilder<>(step).CreateStore(step->getOperand(index + (index >= total)), term);
          IRBuilder<> last(&end);
          Value* value =
              last.CreateZExt(last.CreateLoad(neutral->getType(), term), stored_type(neutral->getType()));
          last.CreateStore(value, indexed(last, array++, lane_,
                                          function_->getDataLayout().getTypeAllocSize(value->getType())));
        }
      }
      for (Instruction* link :
           map_to_vector(accumulator.chain, [&](Value* each) { return cast<Instruction>(copies_[each]); })) {
        link->replaceAllUsesWith(PoisonValue::get(link->getType()));
        link->eraseFromParent();
      }
    }
    DominatorTree dominators(*function_);
    PromoteMemToReg(variables, dominators);
  }

  const Loop& loop_;
  IRBuilder<> builder_;
  SmallSetVector<Value*, 16> inputs_;
  ValueToValueMapTy copies_;
  Function* function_;
  Value* lane_;
};

// Puts a loop over whole tiles of rounds before the plain one.
class TileLoop {
 public:
  TileLoop(const Loop& loop, const Rounds& rounds, unsigned width)
      : loop_(loop), rounds_(rounds), width_(width), builder_(loop.getHeader()->getContext()) {}

  void build(Function& tile, ArrayRef<Value*> inputs, Value* repeats, ArrayRef<Value*> steps) {
    BasicBlock* before = loop_.getLoopPreheader();
    before->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(before);
    BasicBlock* head = new_block(builder_, "rounds");
    BasicBlock* run = new_block(builder_, "rounds.run");
    BasicBlock* sum = new_block(builder_, "rounds.sum");
    Value* last = builder_.CreateZExt(repeats, builder_.getInt64Ty());
    builder_.CreateBr(head);

    builder_.SetInsertPoint(head);
    PHINode* first = builder_.CreatePHI(last->getType(), 2);
    first->addIncoming(builder_.getInt64(0), before);
    MapVector<PHINode*, PHINode*> values;
    for (PHINode& phi : loop_.getHeader()->phis()) {
      values[&phi] = builder_.CreatePHI(phi.getType(), 2);
      values[&phi]->addIncoming(phi.removeIncomingValue(before), before);
      for (BasicBlock* from : {head, run}) phi.addIncoming(values[&phi], from);
    }
    Value* more = builder_.CreateSub(last, first);
    builder_.CreateCondBr(builder_.CreateICmpUGE(more, builder_.getInt64(width_ - 1)), run,
                          loop_.getHeader());

    builder_.SetInsertPoint(sum);
    SmallVector<Value*> arguments(inputs);
    arguments.push_back(first);
    for (const Accumulator& each : rounds_.accumulators)
      hand_on(*each.phi, *values[each.phi], accumulate(each, values[each.phi], arguments));
    for (auto [counter, step] : zip_equal(make_first_range(rounds_.counters), steps)) {
      Value* gain =
          builder_.CreateMul(step, builder_.CreateZExtOrTrunc(builder_.getInt32(width_), step->getType()));
      hand_on(*counter, *values[counter], builder_.CreateAdd(values[counter], gain));
    }
    first->addIncoming(builder_.CreateAdd(first, builder_.getInt64(width_)), sum);
    for (PHINode& result : loop_.getExitBlock()->phis())
      result.addIncoming(next_values_.lookup_or(result.getIncomingValue(0), result.getIncomingValue(0)), sum);
    builder_.CreateCondBr(builder_.CreateICmpEQ(more, builder_.getInt64(width_ - 1)), loop_.getExitBlock(),
                          head);

    builder_.SetInsertPoint(run);
    CallInst* has_run = builder_.CreateCall(&tile, arguments);
    builder_.CreateCondBr(has_run, sum, loop_.getHeader(), mostly_true(builder_.getContext()));
    InlineFunctionInfo unused;
    InlineFunction(*has_run, unused, false, nullptr, /*InsertLifetime=*/false);
  }

 private:
  void hand_on(const PHINode& plain, PHINode& own, Value* next) {
    own.addIncoming(next, builder_.GetInsertBlock());
    if (Value* plain_next = plain.getIncomingValueForBlock(loop_.getLoopLatch());
        !loop_.isLoopInvariant(plain_next))
      next_values_[plain_next] = next;
  }

  // Also adds the arrays of its terms to the arguments.
  Value* accumulate(const Accumulator& accumulator, Value* total, SmallVectorImpl<Value*>& arguments) {
    Type* type = stored_type(total->getType());
    BasicBlock& entry = builder_.GetInsertBlock()->getParent()->getEntryBlock();
    const size_t first_array = arguments.size();
    for (const Accumulator::Step& step : accumulator.steps)
      std::generate_n(std::back_inserter(arguments), step.neutral.size(), [&] {
        return IRBuilder<>(&entry, entry.begin()).CreateAlloca(FixedVectorType::get(type, width_));
      });
    for (unsigned lane = 0; lane < width_; ++lane) {
      size_t array = first_array;
      for (const auto& [instruction, place, neutrals] : accumulator.steps) {
        Instruction* step = instruction->clone();
        step->dropPoisonGeneratingFlags();
        step->setOperand(place, total);
        for (unsigned index = 0; index < neutrals.size(); ++index) {
          // Volatile, because a load is cheaper than taking a lane out of a register.
          Value* term =
              builder_.CreateLoad(type, builder_.CreateConstGEP1_32(type, arguments[array++], lane), true);
          step->setOperand(index + (index >= place), builder_.CreateTrunc(term, total->getType()));
        }
        total = builder_.Insert(step);
      }
    }
    return total;
  }

  const Loop& loop_;
  const Rounds& rounds_;
  const unsigned width_;
  IRBuilder<> builder_;
  DenseMap<Value*, Value*> next_values_;
};

// What does not depend on the round must not look as if it did, as a work-item's own id would.
void hoist_invariants(const Scope& scope) {
  bool has_changed = false;
  for (const FlowNode& node : scope.nodes)
    for (Instruction& each : make_early_inc_range(*node.block))
      scope.loop->makeLoopInvariant(&each, has_changed);
}

bool pays(const Estimate& estimate, const Rounds& rounds, const VectorUnit& unit) {
  double chain = 0;
  double all_steps = 0;
  for (const Accumulator& each : rounds.accumulators) {
    chain = std::max(chain, cycles_per_step * each.steps.size());
    all_steps += (unit.costs.load + unit.costs.vector) * each.steps.size();
  }
  return least_gain * std::max(chain, estimate.cycles_per_item(1, 1) + all_steps) <
         estimate.scalar_cycles_per_item();
}

// False if it is left as it is.
bool widen_loop(BasicBlock& header, Planning& planning, std::optional<bool> wanted, OwnLoops& counts) {
  Function& region = *header.getParent();
  normalize_flow(region);
  const Flow flow(region);
  const Scope& scope = flow.scope(flow.loops().getLoopFor(&header));
  hoist_invariants(scope);
  Evolution analyses(region);
  const Scope counted{analyses.loops.getLoopFor(&header), scope.nodes, scope.index};
  const std::optional<Rounds> rounds = rounds_of(counted, analyses.scalars);
  Instruction* before = scope.loop->getLoopPreheader()->getTerminator();
  SCEVExpander expander(analyses.scalars, "rounds");
  if (!rounds || rounds->repeats->getType()->getIntegerBitWidth() > 64 ||
      !expander.isSafeToExpandAt(rounds->repeats, before))
    return false;
  SmallVector<Value*> steps;
  for (const SCEVAddRecExpr* counter : make_second_range(rounds->counters)) {
    if (!expander.isSafeToExpandAt(counter->getOperand(1), before)) return false;
    steps.push_back(expander.expandCodeFor(counter->getOperand(1), counter->getType(), before));
  }

  Round round(counted, *rounds, steps);
  const Flow round_flow(round.function());
  const Tile tile{.width = std::min(natural_width(round_flow, planning.unit), max_width)};
  const unsigned most_rounds = analyses.scalars.getSmallConstantMaxTripCount(counted.loop);
  if ((most_rounds != 0 && most_rounds < tile.width) || find_obstacle(round_flow) ||
      !round.is_independent(Shapes::of_tile(round_flow, {.width = tile.width, .partial = true})))
    return false;
  ++counts.possible;
  if (!(wanted ? *wanted : pays(Estimate(round_flow, tile, planning), *rounds, planning.unit))) return false;

  Function* widened = widen(round_flow, tile, planning.unit, planning.callees);
  for (CallInst* id : calls_of(*widened, Primitive::local_id)) {
    id->replaceAllUsesWith(Constant::getNullValue(id->getType()));
    id->eraseFromParent();
  }
  Value* repeats = expander.expandCodeFor(rounds->repeats, rounds->repeats->getType(), before);
  expander.clear();
  TileLoop(*counted.loop, *rounds, tile.width).build(*widened, round.inputs(), repeats, steps);
  widened->eraseFromParent();
  ++counts.widened;
  return true;
}

}  // namespace

bool has_long_inner_loop(Function& function) {
  const LoopInfo loops{DominatorTree(function)};
  return any_of(loops.getLoopsInPreorder(), [](const Loop* loop) {
    size_t size = 0;
    for (const BasicBlock* block : loop->blocks()) {
      size += block->size();
      if (any_of(*block, [](const Instruction& each) {
            return is_per_item(each) || component_count(each.getType()) > 4;
          }))
        return false;
    }
    return loop->isInnermost() && loop->getExitingBlock() && size >= long_loop_size;
  });
}

OwnLoops widen_own_loops(Function& region, Planning& planning, std::optional<bool> wanted) {
  // Sums that may be reordered get other bits in an inner loop that LLVM has vectorized.
  const bool takes_outer = !may_reorder(region);
  const LoopInfo loops{DominatorTree(region)};
  const auto all = loops.getLoopsInPreorder();
  SmallVector<std::pair<const Loop*, WeakVH>> candidates;
  // Outer loops go first, since the sums of their inner ones then stay in lanes of their own.
  for (const Loop* loop : reverse(all))
    if (!loop->isInnermost() && takes_outer && candidates.size() < max_loops / 2)
      candidates.emplace_back(loop, loop->getHeader());
  for (const Loop* loop : all)
    if (loop->isInnermost() && !has_vectors_of_its_own(*loop))
      candidates.emplace_back(loop, loop->getHeader());
  OwnLoops counts;
  SmallVector<const Loop*> widened;
  for (const auto& [loop, header] : ArrayRef(candidates).take_front(max_loops)) {
    const auto is_kin = [&](const Loop* other) { return other->contains(loop) || loop->contains(other); };
    if (header && none_of(widened, is_kin) && widen_loop(*cast<BasicBlock>(header), planning, wanted, counts))
      widened.push_back(loop);
  }
  return counts;
}

}  // namespace tandem::compiler
