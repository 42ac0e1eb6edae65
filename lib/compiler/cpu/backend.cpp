#include "compiler/cpu/backend.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <stdexcept>

#include "binary/bound_abi.hpp"
#include "binary/use_abi.hpp"
#include "compiler/builtins/lower_half.hpp"
#include "compiler/builtins/soft_rounding.hpp"
#include "compiler/cpu/argument_uses.hpp"
#include "compiler/cpu/around_waits.hpp"
#include "compiler/cpu/inspect/debug_info.hpp"
#include "compiler/cpu/item_loops.hpp"
#include "compiler/cpu/simplify.hpp"
#include "compiler/cpu/tally.hpp"
#include "compiler/cpu/work_bound.hpp"
#include "compiler/passes/defined_behaviour.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"
#include "compiler/prepare.hpp"
#include "compiler/vectorize/masked_accesses.hpp"
#include "compiler/vectorize/primitives.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr StringLiteral region_passes = "early-cse,instsimplify,adce,simplifycfg";
constexpr StringLiteral widened_passes =
    "simplifycfg,early-cse,instsimplify,loop-mssa(licm<allowspeculation>),adce,simplifycfg";

// A work-item that runs alone can still have vectors along its own loops.
constexpr StringLiteral scalar_loop_passes = "loop-vectorize,instsimplify,simplifycfg";

// Each lane of a tile has a copy.
constexpr uint64_t max_private_bytes_in_tiles = uint64_t{1} << 20;

// One granule more than there are items, so that the elements of a private array fall into different cache
// sets.
uint64_t slots_for(uint64_t items) { return alignTo(items, cpu::item_granule) + cpu::item_granule; }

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

void size_arena(cpu::KernelCode& code, const ItemMemory& memory, bool has_barriers, uint64_t tile_items) {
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
    if (function.use_empty() && !is_contained({cpu::entry_symbol, cpu::bound_symbol}, function.getName()))
      function.eraseFromParent();
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    variable.removeDeadConstantUsers();
    if (variable.use_empty() && variable.getName() != cpu::uses_symbol) variable.eraseFromParent();
  }
}

class Generator {
 public:
  Generator(llvm::Module& module, const KernelInfo& info, const cpu::Target& target,
            const cpu::Variant& variant, const CpuOptions& options)
      : module_(module),
        info_(info),
        machine_(target),
        kernel_(*module.getFunction(info.name)),
        code_{.assumes = variant,
              .flushes_denormals = has_flag(module, flag_denormals_are_zero),
              .has_debug_info = has_flag(module, flag_debug) && kernel_.getSubprogram() != nullptr},
        vectorizes_(options.vectorize && !variant.checked && !code_.has_debug_info) {}

  cpu::KernelCode run() {
    machine_.adopt(module_);
    if (!code_.has_debug_info) stripNonLineTableDebugInfo(module_);
    kernel_.setName("kernel");
    const SubGroups sub_groups = simplify();
    define_work_bound(kernel_, info_);
    const std::optional<unsigned> tallied =
        code_.ignores_groups && vectorizes_ ? divert_to_tally(kernel_) : std::nullopt;
    place_private_memory(kernel_, memory_);
    code_.local_bytes = tallied ? tally_bytes : place_local_variables(kernel_);
    run_llvm_passes(kernel_, debug_info_ ? "lcssa" : "early-cse,lcssa");

    if (memory_.bytes_per_slot() > max_private_bytes_in_tiles) vectorizes_ = false;
    const Extents extents = extents_of(kernel_, code_, sub_groups);
    separate_collectives(kernel_);
    unshare_guarded_loads(kernel_);
    const Regions regions = cut_barriers(kernel_, memory_);
    const bool has_barriers = regions.list.size() > 1;
    for (const Region& region : regions.list) add_region(region, extents, has_barriers);
    if (tallied) {
      settle_tally(*functions_.front(), info_, *tallied);
      // Each call pays for the table, so it should have many more items than that has entries.
      code_.step = extents.dimensions.size() > 1 ? std::array{512U, tally_entries / 64, 1U}
                                                 : std::array{8 * tally_entries, 1U, 1U};
    }
    size_arena(code_, memory_, has_barriers, tile_items_);
    machine_.set_attributes(*build_entry(functions_, regions));
    emit();
    return std::move(code_);
  }

 private:
  SubGroups simplify() {
    inline_kernel(kernel_, info_, machine_, code_.assumes);
    if (code_.has_debug_info) debug_info_.emplace(kernel_, memory_);
    const SubGroups sub_groups = lower_kernel(kernel_, info_, machine_, code_);
    define_argument_uses(kernel_, info_);
    if (debug_info_) {
      lower_half(kernel_, *machine_.get());
      uncover_variables(kernel_);
      split_records(kernel_);
      normalize_flow(kernel_);
      drop_promises(kernel_);
    } else {
      optimise_kernel(kernel_, machine_, code_, sub_groups);
    }
    return sub_groups;
  }

  void add_region(const Region& region, const Extents& extents, bool has_barriers) {
    Function& body = *region.function;
    AllocaInst* item = debug_info_ && extents.sub_groups.size == 0 ? debug_info_->note_item(body) : nullptr;
    if (has_barriers) bind_slots_to_items(body, extents);
    if (has_barriers && !debug_info_) run_llvm_passes(body, region_passes);
    normalize_flow(body);
    const Flow flow(body);
    const Plan plan = plan_region(flow, extents, machine_.unit(), vectorizes_);
    if (!module_.debug_compile_units().empty()) code_.report += describe(flow, plan);
    if (const std::optional<Tile>& tile = plan.full ? plan.full : plan.partial) {
      code_.step[tile->lane_dimension] = tile->span();
      code_.step[tile->row_dimension] = tile->rows;
      tile_items_ = tile->span() * tile->rows;
    }
    const bool has_scalar_loops = vectorizes_ && plan.may_run_singly() && !flow.loops().empty();
    Function* loops =
        functions_.emplace_back(build_item_loops(region, flow, plan, {info_, extents, machine_.unit()}));
    if (has_scalar_loops) with_scalar_loops_.insert(loops);
    if (debug_info_) debug_info_->describe(*loops, item);
  }

  void emit() {
    remove_unused(module_);
    if (!debug_info_) StripDebugInfo(module_);
    for (Function* function : functions_) {
      machine_.set_attributes(*function);
      lower_local_atomics(*function);
      if (!debug_info_) run_llvm_passes(*function, widened_passes, machine_.get());
      if (with_scalar_loops_.contains(function))
        run_llvm_passes(*function, scalar_loop_passes, machine_.get());
      expand_rounding(*function, *machine_.get());
      expand_masked_accesses(*function, machine_.get()->getTargetTransformInfo(*function));
    }
    verify(module_);
    Object object = machine_.emit(module_);
    code_.object = std::move(object.bytes);
    code_.stack_bytes = object.stack_bytes;
  }

  llvm::Module& module_;
  const KernelInfo& info_;
  const Machine machine_;
  Function& kernel_;  // until it is cut into regions
  cpu::KernelCode code_;
  bool vectorizes_;
  ItemMemory memory_;
  std::optional<DebugInfo> debug_info_;
  SmallVector<Function*> functions_;  // one for each region
  SmallPtrSet<const Function*, 4> with_scalar_loops_;
  uint64_t tile_items_ = 1;
};

}  // namespace

cpu::KernelCode generate_kernel(llvm::Module& module, const KernelInfo& info, const cpu::Target& target,
                                const cpu::Variant& variant, const CpuOptions& options) {
  return Generator(module, info, target, variant, options).run();
}

std::string generate_data(llvm::Module& module, const cpu::Target& target) {
  const Machine machine(target);
  machine.adopt(module);
  return machine.emit(module).bytes;
}

}  // namespace tandem::compiler
