#include "compiler/cpu/backend.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <stdexcept>

#include "compiler/cpu/item_loops.hpp"
#include "compiler/cpu/simplify.hpp"
#include "compiler/cpu/tally.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"
#include "compiler/prepare.hpp"
#include "compiler/vectorize/primitives.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr StringLiteral region_passes = "early-cse,instsimplify,adce,simplifycfg";
constexpr StringLiteral widened_passes =
    "simplifycfg,early-cse,instsimplify,loop-mssa(licm<allowspeculation>),adce,simplifycfg";

// A work-item that runs alone can still have vectors along its own loops.
constexpr StringLiteral scalar_loop_passes = "loop-vectorize,instsimplify,simplifycfg";

// One granule more than there are items, so that the elements of a private array fall into different cache
// sets.
uint64_t slots_for(uint64_t items) { return alignTo(items, cpu::item_granule) + cpu::item_granule; }

Extents extents_of(Function& kernel, const cpu::KernelCode& code, SubGroups sub_groups) {
  Extents extents{code.assumes.group_size, dimensions_used(kernel), sub_groups};
  const auto [x, y, z] = extents.group_size;
  if (code.ignores_groups) extents.group_size = {};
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
    items = builder.CreateMul(items, builder.CreateTrunc(items_along(builder, extents, dimension, given), type));
  }
  Value* count = builder.CreateAnd(builder.CreateAdd(items, builder.getInt32(2 * cpu::item_granule - 1)),
                                   builder.getInt32(-uint32_t{cpu::item_granule}));
  for (CallInst* call : calls_of(region, Primitive::slot)) call->replaceAllUsesWith(slot);
  for (CallInst* call : calls_of(region, Primitive::slot_count)) call->replaceAllUsesWith(count);
}

void size_arena(cpu::KernelCode& code, const ItemMemory& memory, bool has_barriers, uint64_t tile_items) {
  const auto& size = code.assumes.group_size;
  const uint64_t items = size[0] != 0 ? uint64_t{size[0]} * size[1] * size[2] : cpu::max_group_size;
  const uint64_t slots = has_barriers ? slots_for(items) : tile_items;
  if (memory.bytes_per_slot() >= cpu::compact_limit / slots) {
    throw std::runtime_error("the kernel needs " + std::to_string(memory.bytes_per_slot()) +
                             " bytes of private memory for each of " + std::to_string(slots) +
                             " work-items at once, which is more than 2 GiB");
  }
  code.arena_bytes = memory.bytes_per_slot() * (has_barriers ? slots_for(0) : tile_items);
  code.arena_bytes_per_item = has_barriers ? memory.bytes_per_slot() : 0;
}

// The code generator would crash or miscompile on what the verifier refuses.
void verify(const llvm::Module& module) {
  std::string problems;
  raw_string_ostream stream(problems);
  if (verifyModule(module, &stream)) throw std::runtime_error("the compiler made invalid code: " + problems);
}

void remove_unused(llvm::Module& module) {
  for (Function& function : make_early_inc_range(module))
    if (function.use_empty() && function.getName() != cpu::entry_symbol) function.eraseFromParent();
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    variable.removeDeadConstantUsers();
    if (variable.use_empty()) variable.eraseFromParent();
  }
}

}  // namespace

cpu::KernelCode generate_kernel(llvm::Module& module, const KernelInfo& info, const cpu::Target& target,
                                const cpu::Variant& variant, const CpuOptions& options) {
  const Machine machine(target);
  machine.adopt(module);
  stripNonLineTableDebugInfo(module);
  const bool explains = !module.debug_compile_units().empty();
  cpu::KernelCode code{.assumes = variant, .flushes_denormals = has_flag(module, flag_denormals_are_zero)};
  Function& kernel = *module.getFunction(info.name);
  kernel.setName("kernel");
  const SubGroups sub_groups = simplify_kernel(kernel, info, machine, code);

  const std::optional<unsigned> tallied =
      code.ignores_groups && options.vectorize ? divert_to_tally(kernel) : std::nullopt;
  ItemMemory memory;
  place_private_memory(kernel, memory);
  code.local_bytes = tallied ? tally_bytes : place_local_variables(kernel);
  run_llvm_passes(kernel, "early-cse,lcssa");
  const Extents extents = extents_of(kernel, code, sub_groups);
  const Regions regions = cut_barriers(kernel, memory);
  const bool has_barriers = regions.list.size() > 1;

  const GroupContext context{info, extents, machine.unit()};
  SmallVector<Function*> functions;
  SmallPtrSet<const Function*, 4> with_scalar_loops;
  uint64_t tile_items = 1;
  for (const Region& region : regions.list) {
    if (has_barriers) bind_slots_to_items(*region.function, extents);
    if (has_barriers) run_llvm_passes(*region.function, region_passes);
    normalize_flow(*region.function);
    const Flow flow(*region.function);
    const Plan plan = plan_region(flow, extents, machine.unit(), options.vectorize);
    if (explains) code.report += describe(flow, plan);
    if (const std::optional<Tile>& tile = plan.full ? plan.full : plan.partial) {
      code.step[tile->lane_dimension] = tile->span();
      code.step[tile->row_dimension] = tile->rows;
      tile_items = tile->span() * tile->rows;
    }
    const bool has_scalar_loops = options.vectorize && plan.may_run_singly() && !flow.loops().empty();
    functions.push_back(build_item_loops(region, flow, plan, context));
    if (has_scalar_loops) with_scalar_loops.insert(functions.back());
  }
  if (tallied) {
    settle_tally(*functions.front(), info, *tallied);
    // Each call pays for the table, so it should have many more items than that has entries.
    code.step = extents.dimensions.size() > 1 ? std::array{512U, tally_entries / 64, 1U}
                                              : std::array{8 * tally_entries, 1U, 1U};
  }
  size_arena(code, memory, has_barriers, tile_items);
  machine.set_attributes(*build_entry(functions, regions.frame_bytes));
  remove_unused(module);
  StripDebugInfo(module);

  for (Function* function : functions) {
    machine.set_attributes(*function);
    lower_local_atomics(*function);
    run_llvm_passes(*function, widened_passes, machine.get());
    if (with_scalar_loops.contains(function)) run_llvm_passes(*function, scalar_loop_passes, machine.get());
  }
  verify(module);
  Object object = machine.emit(module);
  code.object = std::move(object.bytes);
  code.stack_bytes = object.stack_bytes;
  return code;
}

std::string generate_data(llvm::Module& module, const cpu::Target& target) {
  const Machine machine(target);
  machine.adopt(module);
  return machine.emit(module).bytes;
}

}  // namespace tandem::compiler
