#include "compiler/cpu/vectorize/estimate.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

#include "compiler/cpu/vectorize/memory.hpp"
#include "compiler/cpu/vectorize/serial.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr double step_cost = 2;
constexpr double cost_of_changing_streams = 8;
constexpr double long_block_cycles = 150;
constexpr double cost_of_a_line = 3;
constexpr double share_without_indices = 0.4;  // of a gather or a scatter, at known distances in local memory
constexpr double rare_weight = 0.001;
constexpr unsigned max_traced_phis = 24;
constexpr double lanes_left_in_loop = 0.7;
constexpr double lanes_on_one_side = 0.6;
constexpr double least_active_lanes = 0.2;
constexpr double share_of_full_speed = 0.5;  // for vectors along a loop, with their checks and remainders

bool depends_on_data(const Value* value, const Shapes& shapes, unsigned depth = 0) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !shapes[value].is_vector() || depth > 3) return false;
  return isa<LoadInst, FCmpInst>(instruction) ||
         any_of(instruction->operand_values(),
                [&](const Value* each) { return depends_on_data(each, shapes, depth + 1); });
}

bool is_free(const Instruction& instruction) {
  return isa<PHINode, BitCastInst, FreezeInst, GetElementPtrInst, ExtractValueInst, InsertValueInst>(
             instruction) ||
         primitive_of(&instruction) != Primitive::none;
}

bool is_slow(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return instruction.getOpcode() == Instruction::FDiv || instruction.isIntDivRem() ||
         (call && call->getIntrinsicID() == Intrinsic::sqrt);
}

bool is_rotation(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call && is_contained({Intrinsic::fshl, Intrinsic::fshr}, call->getIntrinsicID());
}

// In scalar code if there are no `widened` accesses.
double latency_of_one(const Instruction& instruction, const AccessGroups* widened) {
  if (is_free(instruction) || isa<StoreInst>(instruction)) return 0;
  const AccessGroup* group = widened ? widened->group_of(instruction) : nullptr;
  if (isa<LoadInst>(instruction)) return group && group->kind() == AccessKind::scattered ? 60 : 5;
  if (is_slow(instruction)) return 14;
  if (instruction.getType()->isFloatingPointTy() || instruction.getOpcode() == Instruction::Mul) return 4;
  if (!widened && !instruction.getType()->isVectorTy()) return 1;
  return isa<CmpInst>(instruction) || is_rotation(instruction) ? 4 : 2;
}

}  // namespace

Estimate::Estimate(const Flow& flow, const Tile& tile, Planning& planning, ArrayRef<Stride> parameters)
    : analysis_(flow, tile, parameters),
      tile_(tile),
      planning_(planning),
      unit_(planning.unit),
      costs_(unit_.costs) {
  const BlockSet rare = behind_rare_edges(flow, [](const BranchInst&) { return true; });
  DenseMap<const BasicBlock*, double> active_lanes;
  for (const BasicBlock* source : flow.blocks()) {
    if (shapes().is_skipped(source)) continue;
    Block& block = blocks_.emplace_back();
    block.weight = flow.likely_runs(source) * (rare.contains(source) ? rare_weight : 1);
    const Loop* loop = flow.loops().getLoopFor(source);
    block.active_lanes = active_lanes[source] = active_lanes_in(*source, active_lanes);
    loops_with_few_lanes_ |= loop && block.active_lanes <= least_active_lanes && !rare.contains(source);
    for (const Instruction& instruction : *source) add_instruction(instruction, block);
    if (shapes().divergence().splits(source)) {
      const bool ends_loop = loop && loop->isLoopExiting(source);
      block.scalar_cycles += costs_.misprediction / (ends_loop ? 4 : 1);
    }
    block.latency = latency_of(*source, true);
    block.scalar_latency = latency_of(*source, false);
    block.registers = pressure_in(*source);
    if (loop && has_vectors_of_its_own(*loop)) {
      block.scalar_cycles /= share_of_full_speed * tile.width;
      block.scalar_latency = {};
    }
  }
}

// Their share. What decides by the ids mostly takes whole vectors one way, and what decides by data does not.
double Estimate::active_lanes_in(const BasicBlock& block,
                                 const DenseMap<const BasicBlock*, double>& earlier) const {
  const Loop* loop = analysis_.flow.loops().getLoopFor(&block);
  if (loop && loop->getHeader() == &block)
    return earlier.lookup_or(loop->getLoopPreheader(), 1) *
           (shapes().divergence().splits(loop) ? lanes_left_in_loop : 1);
  const Scope& scope = analysis_.flow.scope(loop);
  const FlowNode& node = scope.nodes[scope.index.at(&block)];
  const FlowNode& above = scope.nodes[node.dominator];
  const BasicBlock* before = above.loop ? above.loop->getLoopPreheader() : above.block;
  const bool is_side = !above.loop && node.predecessor_count == 1 && shapes().divergence().splits(before) &&
                       !(loop && loop->isLoopExiting(before)) &&
                       !rare_side(*cast<BranchInst>(before->getTerminator())) &&
                       depends_on_data(before->getTerminator()->getOperand(0), shapes());
  return std::max(earlier.lookup_or(before, 1) * (is_side ? lanes_on_one_side : 1), least_active_lanes);
}

// A short block overlaps with its next runs, except for what they wait for.
double Estimate::time_of(double cycles, Latency latency) const {
  return std::max({cycles, latency.carried, latency.longest * std::min(1.0, cycles / costs_.lookahead)});
}

double Estimate::own_cycles(unsigned parts, unsigned rows) const {
  double total = step_cost + cost_of_changing_streams * analysis_.accesses.crowded_streams();
  for (const Block& block : blocks_) {
    const double in_registers = std::min(1.0, unit_.registers / block.registers.in(parts, rows));
    // In a long block a value goes to the stack once for many uses, beside the arithmetic.
    const double cost_of_spills = block.cycles.in(1, 1) > long_block_cycles ? 0.5 : 1.5;
    const double cycles = block.cycles.in(parts, rows) * (1 + cost_of_spills * (1 - in_registers));
    total += block.weight * time_of(cycles, block.latency);
  }
  return total;
}

double Estimate::own_scalar_cycles() const {
  double total = 1;
  for (const Block& block : blocks_)
    total += block.weight * block.active_lanes * time_of(block.scalar_cycles, block.scalar_latency);
  return total;
}

double Estimate::cycles_per_item(unsigned parts, unsigned rows) const {
  double total = own_cycles(parts, rows);
  for (const auto& [callee, runs] : callees_) total += runs * callee->own_cycles(parts, rows);
  return total / (tile_.width * parts * rows);
}

double Estimate::scalar_cycles_per_item() const {
  double total = own_scalar_cycles();
  for (const auto& [callee, runs] : callees_) total += runs * callee->own_scalar_cycles();
  return total;
}

double Estimate::vector_instructions(unsigned parts, unsigned rows) const {
  double total = instructions_.in(parts, rows);
  for (const auto& [callee, runs] : callees_) total += callee->instructions_.in(parts, rows);
  return total;
}

bool Estimate::rows_share_accesses() const {
  return any_of(instructions(analysis_.flow.function()), [&](const Instruction& access) {
    const AccessGroup* group = analysis_.accesses.group_of(access);
    return group && shapes()[&access].is_vector() &&
           (group->kind() != AccessKind::consecutive || shapes()[&access].row == 0);
  });
}

double Estimate::registers_for(Type* type) const {
  const uint64_t bits =
      type->isSized() ? analysis_.flow.function().getDataLayout().getTypeSizeInBits(type) : 32;
  return std::max(1.0, static_cast<double>(bits * tile_.width) / unit_.register_bits);
}

void Estimate::add_access(const AccessGroup& group, Shape shape, Amount& cycles) const {
  const double vector = registers_for(group.element) * (group.stores ? 2 : 1) * costs_.load;
  const double lanes = tile_.width;
  double& cost = cycles.of(shape);
  if (group.is_likely) cost += 5 * costs_.vector;
  switch (is_too_sparse(group, unit_, !shapes().divergence().runs_together(group.anchor->getParent()))
              ? group.irregular_kind()
              : group.kind()) {
    case AccessKind::uniform:
    case AccessKind::consecutive: cost += vector; break;
    case AccessKind::shuffled: cost += 2 * vector + 5 * costs_.vector; break;
    case AccessKind::interleaved:
      cost += 2 * vector * *group.stride / group.element_bytes / group.fields.size();
      break;
    case AccessKind::transposed:
      cost += 3 * vector;
      if (group.spans_rows)
        cycles.of({.lane = std::nullopt}) += costs_.scatter_per_lane * lanes;
      else
        cost += lanes / group.fields.size();
      break;
    case AccessKind::scattered: {
      const bool is_near =
          getLoadStoreAddressSpace(group.anchor) == local_space && shapes()[group.address.base].lane;
      cost += (group.stores ? costs_.scatter_per_lane : costs_.gather_per_lane) * lanes *
              (is_near ? share_without_indices : 1);
      break;
    }
  }
}

// For an access in which each lane has lines of its own.
void Estimate::add_misses(const AccessGroup& group, const Instruction& access, Block& block) const {
  if (getLoadStoreAddressSpace(&access) != global_space) return;
  const Shape shape = shapes()[&access];
  // Walks through records of doubles, side by side, overflow the registers and the prefetcher.
  const Loop* loop = analysis_.flow.loops().getLoopFor(access.getParent());
  const auto advance = loop ? advance_in(*loop, group.address.base) : Advance{};
  if (group.element_bytes == 8 && !group.element->isVectorTy() && advance && !advance->adds_run_time_distance)
    block.cycles.of(shape) += tile_.width;
  // A store fetches its line, which may be gone before the neighbours in memory are stored.
  if (group.stores && group.anchor == &access && !shapes()[group.address.base].lane) {
    block.cycles.of(group.spans_rows ? Shape{.lane = std::nullopt} : shape) += cost_of_a_line * tile_.width;
    block.scalar_cycles += cost_of_a_line;
  }
}

void Estimate::add_call(Version version, Block& block) {
  version.parts = 1;
  std::unique_ptr<Estimate>& callee = planning_.estimates[version];
  if (!callee) {
    callee = std::make_unique<Estimate>(planning_.callees.flow_of(*version.function), version.tile(),
                                        planning_, version.parameters);
  }
  callees_[callee.get()] += block.weight;
  for (const auto& [inner, runs] : callee->callees_) callees_[inner] += block.weight * runs;
  const Shape vector{.lane = std::nullopt};
  block.cycles.of(vector) += costs_.call;
  instructions_.of(vector) += 1 + version.parameters.size();
}

void Estimate::add_instruction(const Instruction& instruction, Block& block) {
  if (is_free(instruction)) return;
  if (shapes()[&instruction].is_vector())
    if (const auto version = planning_.callees.version_for(instruction, shapes(), tile_, true))
      return add_call(*version, block);
  const AccessGroup* group = analysis_.accesses.group_of(instruction);
  const double alone = is_per_item(instruction) ? costs_.atomic
                       : is_slow(instruction)   ? costs_.slow
                       : group                  ? costs_.load
                                                : costs_.scalar;
  Type* type = instruction.getType();
  const bool takes_vector_unit = type->isFloatingPointTy() || type->isVectorTy();
  const double registers = type->isVectorTy() ? std::max(1.0, registers_for(type) / tile_.width) : 1;
  block.scalar_cycles += takes_vector_unit ? std::max(alone, costs_.vector) * registers : alone;

  // Down a column, a lone work-item fetches a whole line for each element.
  if (group && group->prefetch_lead != 0 && analysis_.flow.loops().getLoopFor(instruction.getParent()))
    block.scalar_cycles += cost_of_a_line;

  Shape shape = shapes()[&instruction];
  if (!shape.is_vector()) {
    // A scalar that moves by a constant from row to row is computed once.
    if (shape.row) shape.row = 0;
    block.cycles.of(shape) += alone;
    const auto is_vector = [&](const User* user) { return shapes()[user].is_vector(); };
    if (instruction.getType()->isFloatingPointTy() && !group && any_of(instruction.users(), is_vector))
      block.cycles.of(shape) += 2 * costs_.vector;  // it takes a vector unit, and so does its broadcast
    return;
  }
  const double before = block.cycles.in(1, 1);
  if (group) {
    add_access(*group, shape, block.cycles);
    crosses_rows_ |= group->kind() > AccessKind::interleaved;
    if (group->kind() > AccessKind::interleaved) add_misses(*group, instruction, block);
    scatters_in_loop_ |=
        group->kind() == AccessKind::scattered && analysis_.flow.loops().getLoopFor(instruction.getParent());
    gathers_ |= group->kind() > AccessKind::consecutive || group->is_likely;
  } else if (is_combinable(instruction, shapes())) {
    block.cycles.of({}) += costs_.atomic;
    block.cycles.of(shape) += costs_.slow;
  } else if (is_per_item(instruction)) {
    // Its lanes cost what they would alone, which would only hide the differences between tiles.
    block.cycles.of(shape) += tile_.width;
    block.scalar_cycles += 1 - costs_.atomic;
  } else {
    block.cycles.of(shape) +=
        registers_for(instruction.getType()) * (is_slow(instruction) ? costs_.slow : costs_.vector);
  }
  instructions_.of(shape) += 1 + block.cycles.in(1, 1) - before;
}

Estimate::Latency Estimate::latency_of(const BasicBlock& block, bool widened) const {
  // When each value is ready, counted from `start`, or from the top of the block.
  const auto ready_times = [&](const PHINode* start) {
    DenseMap<const Value*, double> ready;
    if (start) ready[start] = 0;
    for (const Instruction& instruction : make_range(block.getFirstNonPHIIt(), block.end())) {
      double time = start ? -INFINITY : 0;
      for (const Value* operand : instruction.operands())
        time = std::max(time, ready.lookup_or(operand, -INFINITY));
      // The scalars of a tile run ahead of its vectors.
      if (!widened || shapes()[&instruction].is_vector())
        time += latency_of_one(instruction, widened ? &analysis_.accesses : nullptr);
      ready[&instruction] = time;
    }
    return ready;
  };
  Latency result;
  for (const auto& [value, time] : ready_times(nullptr)) result.longest = std::max(result.longest, time);
  const Loop* loop = analysis_.flow.loops().getLoopFor(&block);
  if (!loop) return result;
  if (loop->getNumBlocks() > 1 || hasNItemsOrMore(block.phis(), max_traced_phis)) {
    result.carried = result.longest / 2;
    return result;
  }
  for (const PHINode& phi : block.phis())
    result.carried = std::max(result.carried, ready_times(&phi).lookup(phi.getIncomingValueForBlock(&block)));
  return result;
}

// Counts only the vectors that the block uses: the others can wait on the stack at little cost.
Estimate::Amount Estimate::pressure_in(const BasicBlock& block) const {
  SmallPtrSet<const Value*, 32> live;
  Amount now;
  Amount most;
  const auto count = [&](const Value& value, double sign) {
    const Shape shape = shapes()[&value];
    if (shape.is_vector() && !value.getType()->isIntegerTy(1) && !value.getType()->isPointerTy())
      now.of(shape) += sign * registers_for(value.getType());
  };
  for (const Instruction& value : block) {
    const bool lives_on = any_of(value.users(), [&](const User* user) {
      return isa<PHINode>(user) || cast<Instruction>(user)->getParent() != &block;
    });
    if (lives_on && live.insert(&value).second) count(value, 1);
  }
  for (const Instruction& instruction : reverse(block)) {
    if (now.in(2, 2) > most.in(2, 2)) most = now;
    if (isa<PHINode>(instruction)) break;
    if (live.erase(&instruction)) count(instruction, -1);
    for (const Value* operand : instruction.operands())
      if (live.insert(operand).second) count(*operand, 1);
  }
  most.of({}) += 3;  // for constants and broadcasts
  return most;
}

}  // namespace tandem::compiler
