#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "binary/variants.hpp"
#include "compiler/cpu/inspect/checks.hpp"
#include "compiler/cpu/steps.hpp"
#include "compiler/cpu/vectorize/layout.hpp"
#include "compiler/cpu/vectorize/own_loops.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/passes/calls.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// Each lane of a tile has a copy.
constexpr uint64_t max_private_bytes_in_tiles = uint64_t{1} << 20;

bool has_vectors(const Function& function) {
  return any_of(instructions(function), [](const Instruction& instruction) {
    return instruction.getType()->isVectorTy() ||
           any_of(instruction.operand_values(), [](const Value* v) { return v->getType()->isVectorTy(); });
  });
}

VectorLayout estimate_layout(Function& function, const Compilation& compilation) {
  if (compilation.sub_groups.size != 0) return {false};
  // The only lanes of a lone work-item are along its loops.
  const cpu::KernelCode& code = compilation.code;
  if (code.assumes.knows(cpu::few_items) || (code.assumes.group_size == single_item && !code.ignores_groups))
    return compilation.vectorizes && has_long_inner_loop(function) ? VectorLayout{false, 0.5}
                                                                   : VectorLayout{true};
  // A callee has the width of its callers, which is too great for whole vectors.
  if (is_callee(function) || makes_calls(function)) return {false};
  normalize_flow(function);
  return choose_layout(Flow(function), compilation.machine.unit());
}

// Such as the ten best so far. GVN would carry all of it through each round, with too few registers.
bool keeps_table_in_memory(Function& function) {
  constexpr size_t most_carried = 24;
  const LoopInfo loops{DominatorTree(function)};
  SmallPtrSet<const Value*, most_carried> places;
  for (const Instruction& each : instructions(function)) {
    const Loop* loop = isa<StoreInst>(each) ? loops.getLoopFor(each.getParent()) : nullptr;
    if (loop && loop->getNumBlocks() > most_carried / 2 &&
        loop->isLoopInvariant(getLoadStorePointerOperand(&each)))
      places.insert(getLoadStorePointerOperand(&each));
  }
  return places.size() > most_carried;
}

// Where a group is one work-item thick, all of it has the same id. A lone item has nobody to wait for.
void fold_flat_dimensions(Function& function, const std::array<uint32_t, 3>& group_size) {
  for (CallInst* id : calls_of(function, Primitive::global_id)) {
    const unsigned dimension = primitive_argument(id);
    if (group_size[dimension] != 1) continue;
    IRBuilder<> builder(id);
    CallInst* first = group_word(builder, offsetof(cpu::WorkGroup, first_id), dimension);
    if (const auto range = id->getRange())
      first->addRangeRetAttr(range->zextOrTrunc(first->getType()->getIntegerBitWidth()));
    id->replaceAllUsesWith(builder.CreateTrunc(first, id->getType()));
    id->eraseFromParent();
  }
  if (group_size != single_item) return;
  for (CallInst* barrier : calls_of(function, Primitive::barrier)) barrier->eraseFromParent();
}

}  // namespace

void adopt_target(Compilation& compilation) {
  compilation.machine.adopt(compilation.module);
  if (!compilation.code.has_debug_info) stripNonLineTableDebugInfo(compilation.module);
  compilation.kernel->setName("kernel");
}

void settle_fusion(Compilation& compilation) {
  settle_fusion(compilation.module, compilation.machine.unit().has_fma);
}

void inline_by_cost(Compilation& compilation) {
  // Checks and descriptions follow each pointer to its variable, within one function.
  const bool may_keep_calls = !compilation.code.assumes.checked && !compilation.code.has_debug_info;
  inline_calls(*compilation.kernel, plan_inlining(*compilation.kernel, may_keep_calls));
  for (Function* function : compilation.functions()) {
    function->setAttributes(function->getAttributes().removeFnAttributes(function->getContext()));
    compilation.machine.set_attributes(*function);
  }
}

void add_checks(Compilation& compilation) {
  check_bounds(*compilation.kernel, compilation.info);
  check_barriers(*compilation.kernel);
}

void lower_work_items(Compilation& compilation) {
  cpu::KernelCode& code = compilation.code;
  const GroupUse use = group_use(*compilation.kernel);
  if (use == GroupUse::none) code.assumes.group_size = {};
  if (!has_loops(*compilation.kernel) && !makes_calls(*compilation.kernel))
    std::erase(code.assumes.known_words, cpu::few_items);
  const auto& size = code.assumes.group_size;
  const bool drops_groups = use == GroupUse::ids && cpu::knows_group_size(code.assumes) &&
                            (size == single_item || (code.assumes.has_small_ids() &&
                                                     asks_only_for_position(*compilation.kernel, size)));
  code.ignores_groups = use == GroupUse::none || drops_groups;
  compilation.sub_groups = sub_groups_of(*compilation.kernel, compilation.info, code.assumes);
  for (Function* function : compilation.functions()) {
    lower_work_item_functions(*function, code.assumes, compilation.sub_groups, drops_groups);
    if (!code.ignores_groups) fold_flat_dimensions(*function, size);
  }
}

// The second round unrolls the loops whose bounds the first has taken out of private arrays.
void optimise_loops(Function& function, Compilation& compilation) {
  for (int round = 0; round < 2 && has_loops(function); ++round) {
    run_llvm_passes(
        function,
        "loop-mssa(loop-rotate,licm<allowspeculation>),instcombine<no-verify-fixpoint>,simplifycfg,"
        "unroll-short-loops,promote-variables,infer-generic-pointers,instcombine<no-verify-fixpoint>,"
        "simplifycfg",
        compilation.machine.get());
  }
}

void choose_vector_layout(Function& function, Compilation& compilation) {
  if (!has_vectors(function)) return;
  const VectorLayout layout = estimate_layout(function, compilation);
  const bool keeps = layout.doubt > 0 ? compilation.tactics.keeps_vectors.value_or(layout.keeps_vectors)
                                      : layout.keeps_vectors;
  if (layout.doubt > 0 && keeps == layout.keeps_vectors)
    compilation.moves.add_early(keeps ? "vectors=split" : "vectors=whole", layout.doubt / 3);
  if (!keeps) compilation.with_split_vectors.insert(&function);
}

void split_vectors(Function& function, Compilation& compilation) {
  if (!compilation.with_split_vectors.contains(&function)) return;
  expand_vector_casts(function);
  split_volatile_vectors(function);
  run_llvm_passes(function, "scalarizer<load-store>", compilation.machine.get());
}

void simplify_loads(Function& function) {
  run_llvm_passes(function, "promote-variables,early-cse<memssa>,instcombine<no-verify-fixpoint>");
  if (!keeps_table_in_memory(function)) run_llvm_passes(function, "gvn<no-pre;no-load-pre>");
}

void place_memory(Compilation& compilation) {
  place_private_memory(*compilation.kernel, compilation.memory);
  compilation.code.local_bytes = place_local_variables(compilation.module);
  if (compilation.memory.bytes_per_slot() > max_private_bytes_in_tiles) compilation.vectorizes = false;
}

}  // namespace tandem::compiler
