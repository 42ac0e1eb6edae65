// Control flow follows the partial linearization of Moll and Hack (PLDI 2018): a branch on which all
// lanes agree stays a branch, and the sides of any other run one after the other, under masks.
#include "compiler/cpu/vectorize/widen.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <set>

#include "compiler/cpu/vectorize/arithmetic.hpp"
#include "compiler/cpu/vectorize/branches.hpp"
#include "compiler/cpu/vectorize/loop_copies.hpp"
#include "compiler/cpu/vectorize/memory.hpp"
#include "compiler/cpu/vectorize/serial.hpp"
#include "compiler/cpu/vectorize/sub_groups.hpp"
#include "compiler/ir/primitives.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// Masks and phis are stack variables while the flow is being rebuilt, and registers afterwards.
using Variable = SmallVector<AllocaInst*, 4>;

// Where to go on leaving a scope for `target`, or for no target in particular once no lane is left in it.
using Exit = function_ref<BasicBlock*(BasicBlock* target)>;

// Running it with no lane active is harmless, and cheaper than testing for that.
bool is_trivial(const FlowNode& node) {
  constexpr size_t limit = 5;
  return !node.loop && node.dominated.empty() && node.predecessor_count == 1 && node.targets.size() == 1 &&
         !node.successors.empty() && node.block->size() <= limit &&
         all_of(*node.block, [](const Instruction& instruction) {
           return instruction.isTerminator() || isa<PHINode>(instruction) ||
                  (!instruction.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&instruction));
         });
}

class Widener {
 public:
  Widener(const Flow& flow, const Tile& tile, const VectorUnit& unit, Callees& callees,
          ArrayRef<Stride> parameters = {})
      : flow_(flow),
        tile_(tile),
        unit_(unit),
        callees_(callees),
        analysis_(flow, tile, parameters),
        shapes_(analysis_.shapes),
        divergence_(shapes_.divergence()),
        builder_(flow.function().getContext()),
        values_(shapes_, tile_, builder_) {}

  Function* widen_region() {
    Function* result = start(builder_.getInt1Ty(), 0);
    give_up_ = new_block(builder_, "give.up");
    IRBuilder<>(give_up_).CreateRet(builder_.getFalse());
    finish(entry_mask(), [&] { return builder_.getTrue(); });
    return result;
  }

  // It takes the pieces of each parameter, then those of the mask if any, and gives an array of pieces.
  Function* widen_callee(bool is_masked) {
    Type* type = flow_.function().getReturnType();
    const bool gives = !type->isVoidTy();
    Function* result =
        start(gives ? ArrayType::get(values_.widened(type), tile_.parts) : type, is_masked ? tile_.parts : 0);
    if (gives) result_ = new_variable(values_.widened(type), tile_.parts);
    Mask mask = values_.full_mask();
    if (is_masked)
      for (auto [lanes, given] : zip(mask, drop_begin(result->args(), result->arg_size() - tile_.parts)))
        lanes = builder_.CreateIsNeg(&given);
    finish(mask, [&]() -> Value* {
      Value* pieces = gives ? PoisonValue::get(result->getReturnType()) : nullptr;
      for (auto [part, piece] : enumerate(result_))
        pieces = builder_.CreateInsertValue(pieces, read(piece), part);
      return pieces;
    });
    return result;
  }

 private:
  struct ScopeState {
    const Scope& scope;
    Exit exit;
    bool splits;
    std::vector<BasicBlock*> starts;
    std::vector<Mask> masks;
    std::vector<std::set<unsigned>> deferred;  // for each node, those at which other lanes may be waiting
    // Set in the copy of a loop that runs while all lanes are in it: where the other copy starts.
    BasicBlock* general_copy = nullptr;
  };

  // Vectors of truth values have no calling convention of their own.
  Type* mask_carrier() { return values_.widened(builder_.getInt32Ty()); }

  Function* start(Type* result_type, unsigned masks) {
    Function& scalar = flow_.function();
    SmallVector<Type*> types;
    for (const Argument& parameter : scalar.args()) {
      const Shape shape = shapes_[&parameter];
      types.append(values_.cells(shape).size(),
                   shape.is_vector() ? values_.widened(parameter.getType()) : parameter.getType());
    }
    types.append(masks, mask_carrier());
    Function* result =
        Function::Create(FunctionType::get(result_type, types, false), Function::InternalLinkage,
                         scalar.getName() + ".tile", scalar.getParent());
    Argument* next = result->arg_begin();
    for (const Argument& parameter : scalar.args())
      values_.define(&parameter, map_to_vector<4>(values_.cells(shapes_[&parameter]),
                                                  [&](Cell) -> Value* { return next++; }));
    builder_.SetInsertPoint(BasicBlock::Create(scalar.getContext(), "entry", result));
    return result;
  }

  void finish(const Mask& mask, function_ref<Value*()> result) {
    BasicBlock* done = new_block(builder_, "done");
    emit_scope(flow_.scope(nullptr), mask, [&](BasicBlock*) { return done; });
    builder_.SetInsertPoint(done);
    builder_.Insert(ReturnInst::Create(builder_.getContext(), result()));
    Function& function = *done->getParent();
    EliminateUnreachableBlocks(function);
    // LLVM's code generator works in the order of the blocks, and is slow where that is not the flow's.
    for (BasicBlock* block : ReversePostOrderTraversal(&function))
      if (block != &function.back()) block->moveAfter(&function.back());
    DominatorTree dominators(function);
    PromoteMemToReg(variables_, dominators);
  }

  Mask entry_mask() {
    Mask mask = values_.full_mask();
    if (!tile_.partial) return mask;
    Value* count = call_primitive(builder_, Primitive::active_lanes, builder_.getInt32Ty());
    for (auto [part, lanes] : enumerate(mask)) {
      lanes = builder_.CreateICmpSLT(values_.ramp(count->getType(), part * tile_.width, 1),
                                     builder_.CreateVectorSplat(tile_.width, count));
    }
    return mask;
  }

  Variable new_variable(Type* type, size_t pieces) {
    Variable variable;
    std::generate_n(std::back_inserter(variable), pieces, [&] { return values_.scratch(type); });
    append_range(variables_, variable);
    return variable;
  }

  Value* read(AllocaInst* piece) { return builder_.CreateLoad(piece->getAllocatedType(), piece); }
  Pieces read(const Variable& variable) {
    return map_to_vector<4>(variable, [&](AllocaInst* piece) { return read(piece); });
  }

  bool splits(const FlowNode& node) const {
    return node.loop ? divergence_.splits(node.loop) : divergence_.splits(node.block);
  }

  // Whether exactly the lanes of its dominator arrive, if any do.
  bool follows_dominator(const Scope& scope, const FlowNode& node) const {
    return node.always_follows_dominator ||
           (node.predecessor_count == 1 && !splits(scope.nodes[node.dominator]));
  }

  // Runs in the node's dominator, so before any edge to the node.
  void declare_variables(const Scope& scope, const FlowNode& node) {
    if (divergence_.is_conditional(node) && !follows_dominator(scope, node)) {
      const Variable& mask = arrivals_[node.block] =
          new_variable(values_.widened(builder_.getInt1Ty()), tile_.parts);
      for (AllocaInst* piece : mask)
        builder_.CreateStore(Constant::getNullValue(piece->getAllocatedType()), piece);
    }
    for (PHINode& phi : node.block->phis()) {
      const Shape shape = shapes_[&phi];
      Type* type = shape.is_vector() ? values_.widened(phi.getType()) : phi.getType();
      const Variable& variable = phis_[&phi] = new_variable(type, values_.cells(shape).size());
      for (AllocaInst* piece : variable) builder_.CreateStore(PoisonValue::get(type), piece);
    }
  }

  // The next block to run when the lanes at node `from` leave for `targets`.
  BasicBlock* route(ScopeState& state, unsigned from, ArrayRef<BasicBlock*> targets) {
    std::set<unsigned> waiting = state.deferred[from];
    for (BasicBlock* target : targets) {
      if (const auto found = state.scope.index.find(target); found != state.scope.index.end())
        waiting.insert(found->second);
      else if (!state.splits)
        return state.exit(target);
    }
    if (waiting.empty()) return state.exit(nullptr);
    const unsigned next = waiting.extract(waiting.begin()).value();
    state.deferred[next].merge(waiting);
    return state.starts[next];
  }

  // Most loops run with all lanes for most of their time, and then need no mask. They get a copy for that.
  void emit_loop(const Loop& loop, const Mask& mask, Exit exit) {
    const Scope& scope = flow_.scope(&loop);
    const bool has_masks = divergence_.splits(&loop) || !all_of(mask, is_full);
    if (!has_masks || tile_.partial || !deserves_unmasked_copy(scope, analysis_, tile_, unit_))
      return emit_scope(scope, mask, exit);
    const Variable entering = start_staying(loop, mask);
    BasicBlock* together = new_block(builder_, "together");
    BasicBlock* general = new_block(builder_, "apart");
    builder_.CreateCondBr(values_.all(builder_.CreateAnd(mask)), together, general);
    builder_.SetInsertPoint(together);
    emit_scope(scope, values_.full_mask(), exit, general);
    builder_.SetInsertPoint(general);
    staying_.erase(&loop);
    emit_scope(scope, read(entering), exit);
  }

  const Variable& start_staying(const Loop& loop, const Mask& mask) {
    const Variable& staying = staying_[&loop] = new_variable(mask.front()->getType(), mask.size());
    for (auto [piece, lanes] : zip_equal(staying, mask)) builder_.CreateStore(lanes, piece);
    return staying;
  }

  void emit_scope(const Scope& scope, const Mask& mask, Exit exit, BasicBlock* general_copy = nullptr) {
    const size_t count = scope.nodes.size();
    ScopeState state{scope,
                     exit,
                     scope.loop && divergence_.splits(scope.loop) && !general_copy,
                     {},
                     std::vector<Mask>(count, mask),
                     std::vector<std::set<unsigned>>(count),
                     general_copy};
    for (const FlowNode& node : scope.nodes)
      state.starts.push_back(new_block(builder_, node.block->getName()));
    if (state.splits) start_staying(*scope.loop, mask);
    builder_.CreateBr(state.starts.front());
    for (unsigned index = 0; index < count; ++index) {
      builder_.SetInsertPoint(state.starts[index]);
      if (shapes_.is_skipped(scope.nodes[index].block)) {
        builder_.CreateUnreachable();
        continue;
      }
      state.masks[index] = enter(state, index);
      emit_node(state, index);
    }
  }

  // Gives the node's mask, and skips the node when that is empty.
  Mask enter(ScopeState& state, unsigned index) {
    const FlowNode& node = state.scope.nodes[index];
    if (index == 0 && state.splits) return read(staying_.at(state.scope.loop));
    if (!divergence_.is_conditional(node) || (state.general_copy && is_on_every_round(state.scope, index)))
      return state.masks.front();
    if (follows_dominator(state.scope, node)) return state.masks[node.dominator];
    const Mask mask = read(arrivals_.at(node.block));
    const bool lanes_may_be_elsewhere = state.splits || !state.deferred[index].empty();
    if (lanes_may_be_elsewhere && !is_trivial(node)) {
      const bool follows_branch = !state.scope.nodes[node.dominator].loop;
      if (Value* is_possible = follows_branch ? may_be_entered(*node.block, values_) : nullptr) {
        BasicBlock* test = new_block(builder_, "test");
        builder_.CreateCondBr(is_possible, test, route(state, index, {}));
        builder_.SetInsertPoint(test);
      }
      BasicBlock* body = new_block(builder_, node.block->getName() + ".active");
      builder_.CreateCondBr(values_.any(mask), body, route(state, index, {}));
      builder_.SetInsertPoint(body);
    }
    return mask;
  }

  void emit_node(ScopeState& state, unsigned index) {
    const FlowNode& node = state.scope.nodes[index];
    const Mask& mask = state.masks[index];
    for (unsigned dominated : node.dominated) declare_variables(state.scope, state.scope.nodes[dominated]);
    if (node.loop) {
      emit_loop(*node.loop, mask, [&](BasicBlock* target) {
        return splits(node) ? route(state, index, node.targets) : route(state, index, target);
      });
      return;
    }
    for (Instruction& instruction : *node.block) {
      builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
      if (!instruction.isTerminator()) emit_instruction(instruction, mask);
    }
    if (splits(node) && state.general_copy && state.scope.loop->isLoopExiting(node.block))
      emit_exit_of_copy(state, index);
    else if (splits(node))
      emit_split(state, index, state.starts.front());
    else
      emit_jump(state, index);
  }

  void emit_instruction(Instruction& instruction, const Mask& mask) {
    const Shape shape = shapes_[&instruction];
    const AccessGroup* group = analysis_.accesses.group_of(instruction);
    if (auto* phi = dyn_cast<PHINode>(&instruction)) {
      values_.define(phi, read(phis_.at(phi)));
    } else if (is_collective(primitive_of(&instruction))) {
      widen_collective(cast<CallInst>(instruction), mask, values_);
    } else if (!shape.is_vector()) {
      copy_for_first_lane(instruction, values_);
      if (shapes_.is_speculated(&instruction)) give_up_unless(check_speculation(instruction, values_));
    } else if (group) {
      if (group->anchor == &instruction) widen_accesses(*group, mask, unit_, values_);
    } else if (const auto version =
                   callees_.version_for(instruction, shapes_, tile_, !all_of(mask, is_full))) {
      emit_call(cast<CallInst>(instruction), *version, mask);
    } else if (is_combinable(instruction, shapes_)) {
      combine_atomic(cast<AtomicRMWInst>(instruction), mask, values_);
    } else if (is_per_item(instruction) || !has_vector_form(instruction, shapes_)) {
      serialize(instruction, mask, values_);
    } else {
      widen_arithmetic(instruction, mask, unit_, values_);
    }
  }

  void emit_call(CallInst& call, const Version& version, const Mask& mask) {
    Function*& callee = callees_.widened(version);
    if (!callee) {
      callee =
          Widener(callees_.flow_of(*version.function), version.tile(), unit_, callees_, version.parameters)
              .widen_callee(version.is_masked);
    }
    SmallVector<Value*> arguments;
    for (auto [argument, stride] : zip_equal(call.args(), version.parameters))
      for (Cell cell : values_.cells({stride}))
        arguments.push_back(stride ? values_.first_lane(argument, 0) : values_.vector(argument, cell));
    if (version.is_masked)
      for (Value* lanes : mask) arguments.push_back(builder_.CreateSExt(lanes, mask_carrier()));
    Value* pieces = builder_.CreateCall(callee, arguments);
    if (call.getType()->isVoidTy()) return;
    values_.define(&call, map_to_vector<4>(values_.all_cells(), [&](Cell cell) {
      return builder_.CreateExtractValue(pieces, cell.part);
    }));
  }

  void give_up_unless(Value* condition) {
    BasicBlock* rest = new_block(builder_, "holds");
    builder_.CreateCondBr(condition, rest, give_up_, mostly_true(builder_.getContext()));
    builder_.SetInsertPoint(rest);
  }

  Value* all_take(BranchInst& branch, unsigned side) {
    Value* condition = branch.getCondition();
    Pieces others;
    for (Cell cell : values_.cells({std::nullopt, shapes_[condition].row})) {
      Value* lanes = values_.vector(condition, cell);
      others.push_back(side == 0 ? builder_.CreateNot(lanes) : lanes);
    }
    return builder_.CreateNot(values_.any(others));
  }

  // Sends the lanes of `mask` over an edge of the scalar code.
  void cross(BasicBlock* from, BasicBlock* to, const Mask& mask) {
    const Loop* loop = flow_.loops().getLoopFor(to);
    if (loop && loop->getHeader() == to && loop->contains(from)) {
      for (auto [piece, lanes] : zip(staying_.lookup(loop), mask)) builder_.CreateStore(lanes, piece);
    } else {
      for (auto [piece, lanes] : zip(arrivals_.lookup(to), mask))
        builder_.CreateStore(builder_.CreateOr(read(piece), lanes), piece);
    }
    for (PHINode& phi : to->phis()) {
      Value* incoming = phi.getIncomingValueForBlock(from);
      const Shape shape = shapes_[&phi];
      for (auto [cell, piece] : zip_equal(values_.cells(shape), phis_.at(&phi))) {
        Value* value =
            shape.is_vector() ? values_.vector(incoming, cell) : values_.first_lane(incoming, cell.row);
        if (divergence_.joins(to))
          value = builder_.CreateSelect(values_.for_components(mask[cell.part], phi.getType()), value,
                                        read(piece));
        builder_.CreateStore(value, piece);
      }
    }
  }

  bool is_back_edge(const ScopeState& state, const BasicBlock* target) const {
    return state.scope.loop && target == state.scope.loop->getHeader();
  }

  void jump_to(ScopeState& state, unsigned index, BasicBlock* target) {
    cross(state.scope.nodes[index].block, target, state.masks[index]);
    builder_.CreateBr(is_back_edge(state, target) ? state.starts.front() : route(state, index, target));
  }

  // Once a lane leaves, the general copy takes over: with the next round, or else with this one again.
  void emit_exit_of_copy(ScopeState& state, unsigned index) {
    auto* branch = cast<BranchInst>(state.scope.nodes[index].block->getTerminator());
    const unsigned inwards = state.scope.loop->contains(branch->getSuccessor(0)) ? 0 : 1;
    const bool ends_round = is_back_edge(state, branch->getSuccessor(inwards));
    BasicBlock* stay = new_block(builder_, "all.stay");
    BasicBlock* part = ends_round ? new_block(builder_, "some.leave") : state.general_copy;
    builder_.CreateCondBr(all_take(*branch, inwards), stay, part, mostly_true(builder_.getContext()));
    builder_.SetInsertPoint(stay);
    jump_to(state, index, branch->getSuccessor(inwards));
    if (!ends_round) return;
    builder_.SetInsertPoint(part);
    emit_split(state, index, state.general_copy);
  }

  void emit_jump(ScopeState& state, unsigned index) {
    BasicBlock* block = state.scope.nodes[index].block;
    const auto jump = [&](BasicBlock* target) { jump_to(state, index, target); };
    auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch) {
      for (auto [part, piece] : enumerate(result_))
        builder_.CreateStore(
            values_.vector(block->getTerminator()->getOperand(0), {0, static_cast<unsigned>(part)}), piece);
      builder_.CreateBr(route(state, index, {}));
    } else if (branch->isUnconditional()) {
      jump(branch->getSuccessor(0));
    } else if (shapes_.is_speculated(branch)) {
      const unsigned usual = 1 - *rare_side(*branch);
      give_up_unless(all_take(*branch, usual));
      jump(branch->getSuccessor(usual));
    } else {
      const std::array edges{new_block(builder_, "taken"), new_block(builder_, "not.taken")};
      builder_.CreateCondBr(values_.first_lane(branch->getCondition(), 0), edges[0], edges[1],
                            branch->getMetadata(LLVMContext::MD_prof));
      for (auto [side, edge] : enumerate(edges)) {
        builder_.SetInsertPoint(edge);
        jump(branch->getSuccessor(side));
      }
    }
  }

  void emit_split(ScopeState& state, unsigned index, BasicBlock* next_round) {
    const FlowNode& node = state.scope.nodes[index];
    auto* branch = cast<BranchInst>(node.block->getTerminator());
    std::optional<Mask> staying;
    for (unsigned side : {0, 1}) {
      Mask mask = state.masks[index];
      for (auto [part, lanes] : enumerate(mask)) {
        Value* condition = values_.vector(branch->getCondition(), {0, static_cast<unsigned>(part)});
        // A select, since the condition may be poison in inactive lanes.
        lanes = builder_.CreateLogicalAnd(lanes, side == 0 ? condition : builder_.CreateNot(condition));
      }
      cross(node.block, branch->getSuccessor(side), mask);
      if (is_back_edge(state, branch->getSuccessor(side))) staying = mask;
    }
    if (staying)
      builder_.CreateCondBr(values_.any(*staying), next_round, route(state, index, {}));
    else
      builder_.CreateBr(route(state, index, node.targets));
  }

  const Flow& flow_;
  const Tile tile_;
  const VectorUnit& unit_;
  Callees& callees_;
  const TileAnalysis analysis_;
  const Shapes& shapes_;
  const Divergence& divergence_;
  IRBuilder<> builder_;
  TileValues values_;
  BasicBlock* give_up_ = nullptr;
  std::vector<AllocaInst*> variables_;
  Variable result_;
  DenseMap<const BasicBlock*, Variable> arrivals_;  // the lanes that have reached a conditional block
  DenseMap<const Loop*, Variable> staying_;         // the lanes that run a splitting loop's next iteration
  DenseMap<const PHINode*, Variable> phis_;
};

}  // namespace

Function* widen(const Flow& flow, const Tile& tile, const VectorUnit& unit, Callees& callees) {
  return Widener(flow, tile, unit, callees).widen_region();
}

}  // namespace tandem::compiler
