#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FormatVariadic.h>

#include <stdexcept>

#include "compiler/cpu/item_loops.hpp"
#include "compiler/cpu/steps.hpp"
#include "compiler/cpu/vectorize/own_loops.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/liberties.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr double least_saving = 0.02;

Extents extents_of(Function& kernel, const cpu::KernelCode& code, SubGroups sub_groups) {
  Extents extents{code.assumes.group_size, dimensions_used(kernel), sub_groups};
  const auto [x, y, z] = extents.group_size;
  if (code.ignores_groups) extents.group_size = {};
  // Groups of unknown size are most likely flat where the kernel does not ask for the local id.
  const auto is_flat = [&](unsigned dimension) {
    return dimension != 0 && none_of(calls_of(kernel, Primitive::local_id),
                                     [&](const CallInst* id) { return primitive_argument(id) == dimension; });
  };
  if (!code.ignores_groups && x == 0) erase_if(extents.dimensions, is_flat);
  for (const unsigned first : {1, 2})
    if (code.ignores_groups && code.assumes.knows(cpu::thin_before(first)) &&
        is_contained(extents.dimensions, first))
      erase_if(extents.dimensions, [&](unsigned dimension) { return dimension < first; });
  if (code.assumes.knows(cpu::few_items)) extents.dimensions.clear();
  if (sub_groups.span_rows) extents.group_size = {x * y * z, 1, 1};
  return extents;
}

// Across barriers each work-item of the group has its own slot.
void bind_slots_to_items(Function& region, const Extents& extents) {
  IRBuilder<> builder(&*region.getEntryBlock().begin());
  Type* type = builder.getInt32Ty();
  Value* slot = builder.getInt32(0);
  Value* items = builder.getInt32(1);
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    if (extents.group_size[dimension] == 1) continue;
    Value* id = call_primitive(builder, Primitive::local_id, type, builder.getInt32(dimension));
    slot = builder.CreateAdd(builder.CreateMul(id, items), slot);
    const auto given = [&](unsigned d) { return group_word(builder, offsetof(cpu::WorkGroup, size), d); };
    items =
        builder.CreateMul(items, builder.CreateTrunc(items_along(builder, extents, dimension, given), type));
  }
  Value* count = builder.CreateAnd(builder.CreateAdd(items, builder.getInt32(2 * cpu::item_granule - 1)),
                                   builder.getInt32(-uint32_t{cpu::item_granule}));
  for (CallInst* call : calls_of(region, Primitive::slot)) call->replaceAllUsesWith(slot);
  for (CallInst* call : calls_of(region, Primitive::slot_count)) call->replaceAllUsesWith(count);
}

// Sums that may be reordered are so only where work-items run singly, and no tactic may change their bits.
Choice choose_plan(const Flow& flow, unsigned region, const Compilation& compilation, Planning& planning) {
  const Wishes wishes = compilation.tactics.for_region(region);
  if (wishes.lanes == Wishes::no_lanes) forbid_reordering(flow.function());
  Choice choice = plan_region(flow, compilation.extents, planning, compilation.vectorizes, wishes);
  if (!choice.plan.full && !choice.plan.partial && may_reorder(flow.function())) choice.alternatives.clear();
  return choice;
}

void offer_alternatives(ArrayRef<Choice> choices, Compilation& compilation) {
  constexpr double rounds_of_loop = 16;
  SmallVector<double> cycles = map_to_vector(choices, std::mem_fn(&Choice::cycles));
  for (auto [region, own] : zip_equal(compilation.regions.list, cycles))
    if (region.function->hasFnAttribute(repeats_attribute)) own *= rounds_of_loop;
  const double total = sum_of(cycles);
  for (auto [number, choice] : enumerate(choices)) {
    for (const auto& [change, promise] : choice.alternatives)
      if (const double saving = promise * cycles[number] / total; saving > least_saving)
        compilation.moves.add(number, change, saving);
  }
}

Choice widen_region(unsigned number, Compilation& compilation, Planning& planning) {
  const Region& region = compilation.regions.list[number];
  Function& body = *region.function;
  const Extents& extents = compilation.extents;
  std::optional<DebugInfo>& debug_info = compilation.debug_info;
  cpu::KernelCode& code = compilation.code;
  AllocaInst* item = debug_info && extents.sub_groups.size == 0 ? debug_info->note_item(body) : nullptr;
  if (item && compilation.regions.list.size() > 1) bind_slots_to_items(body, extents);
  const Flow flow(body);
  Choice choice = choose_plan(flow, number, compilation, planning);
  const Plan& plan = choice.plan;
  const bool describes = !compilation.module.debug_compile_units().empty();
  if (describes) code.report += describe(flow, plan);
  const bool has_own_loops = !flow.loops().empty() || makes_calls(body);
  compilation.has_own_loops |= has_own_loops;
  const bool has_scalar_loops = compilation.vectorizes && plan.may_run_singly() && has_own_loops;
  if (has_scalar_loops && !plan.full && !plan.partial) {
    const OwnLoops own = widen_own_loops(body, planning, compilation.tactics.widens_loops);
    if (own.widened < own.possible && !compilation.tactics.widens_loops)
      compilation.moves.add("loops=wide", 0.2);
    if (own.widened > 0 && !compilation.tactics.widens_loops) compilation.moves.add("loops=plain", 0.2);
    if (own.widened > 0 && describes) code.report += formatv("  lanes along {0} of its loops\n", own.widened);
  }
  Function* loops = build_item_loops(
      region, flow, plan, {compilation.info, extents, planning.unit, planning.callees, code.has_debug_info});
  compilation.item_loops.push_back(loops);
  if (has_scalar_loops) compilation.with_scalar_loops.insert_range(callees_first(*loops));
  if (debug_info) debug_info->describe(*loops, item);

  if (const std::optional<Tile>& tile = plan.full ? plan.full : plan.partial) {
    code.step[tile->lane_dimension] = tile->span();
    code.step[tile->row_dimension] = tile->rows;
  }
  return choice;
}

}  // namespace

void cut_regions(Compilation& compilation) {
  compilation.extents = extents_of(*compilation.kernel, compilation.code, compilation.sub_groups);
  compilation.regions = cut_barriers(*std::exchange(compilation.kernel, nullptr), compilation.memory);
}

void simplify_regions(Compilation& compilation) {
  if (compilation.regions.list.size() == 1) return;
  for (const Region& region : compilation.regions.list) {
    bind_slots_to_items(*region.function, compilation.extents);
    if (!compilation.debug_info) run_llvm_passes(*region.function, "early-cse,instsimplify,adce,simplifycfg");
  }
}

void widen_regions(Compilation& compilation) {
  Planning planning(compilation.machine.unit());
  SmallVector<Choice, 1> choices;
  for (unsigned number = 0; number < compilation.regions.list.size(); ++number)
    choices.push_back(widen_region(number, compilation, planning));
  offer_alternatives(choices, compilation);
  if (choices.front().only_streams) compilation.moves.note_streaming();
  const uint64_t tile_items = product_of(compilation.code.step);

  // Across barriers, one granule more than there are items, so that the elements of a private array fall into
  // different cache sets.
  const bool has_barriers = compilation.regions.list.size() > 1;
  const uint64_t bytes = compilation.memory.bytes_per_slot();
  compilation.code.arena_bytes = bytes * (has_barriers ? cpu::item_granule : tile_items);
  compilation.code.arena_bytes_per_item = has_barriers ? bytes : 0;
}

void define_entry(Compilation& compilation) {
  Function* entry = build_entry(compilation.item_loops, compilation.regions);
  const SmallPtrSet<Function*, 8> reached(llvm::from_range, callees_first(*entry));
  for (Function* function : compilation.functions()) {
    if (!reached.contains(function)) {
      function->deleteBody();
      continue;
    }
    compilation.machine.set_attributes(*function);
    // What is left of them stands in callees that run one work-item at a time.
    for (CallInst* call : calls_of(*function, Primitive::offset)) {
      call->replaceAllUsesWith(IRBuilder<>(call).CreateSExt(call->getArgOperand(0), call->getType()));
      call->eraseFromParent();
    }
  }
}

void remove_unused(Compilation& compilation) {
  for (Function& function : make_early_inc_range(compilation.module))
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  for (GlobalVariable& variable : make_early_inc_range(compilation.module.globals())) {
    variable.removeDeadConstantUsers();
    if (variable.use_empty() && (variable.isDeclaration() || variable.isDiscardableIfUnused()))
      variable.eraseFromParent();
  }
  if (!compilation.debug_info) StripDebugInfo(compilation.module);
}

// A work-item that runs alone can still have vectors along its own loops.
void vectorize_own_loops(Function& function, Compilation& compilation) {
  if (compilation.with_scalar_loops.contains(&function))
    run_llvm_passes(function, "loop-vectorize,instsimplify,simplifycfg", compilation.machine.get());
}

void emit_object(Compilation& compilation) {
  // The code generator would crash or miscompile on what the verifier refuses.
  std::string problems;
  if (raw_string_ostream stream(problems); verifyModule(compilation.module, &stream))
    throw std::runtime_error("the compiler made invalid code: " + problems);
  Object object = compilation.machine.emit(compilation.module);
  compilation.code.object = std::move(object.bytes);
  compilation.code.stack_bytes = object.stack_bytes;
}

}  // namespace tandem::compiler
