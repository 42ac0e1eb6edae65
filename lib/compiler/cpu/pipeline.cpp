#include "compiler/cpu/pipeline.hpp"

#include <llvm/IR/Module.h>

#include "compiler/builtins/lower_half.hpp"
#include "compiler/builtins/soft_rounding.hpp"
#include "compiler/cpu/around_waits.hpp"
#include "compiler/cpu/bit_selects.hpp"
#include "compiler/cpu/idle_items.hpp"
#include "compiler/cpu/private_sums.hpp"
#include "compiler/cpu/steps.hpp"
#include "compiler/cpu/streaming_stores.hpp"
#include "compiler/cpu/vectorize/masked_accesses.hpp"
#include "compiler/cpu/vectorize/masks.hpp"
#include "compiler/cpu/vectorize/order.hpp"
#include "compiler/cpu/wide_indices.hpp"
#include "compiler/cpu/work_bound.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/passes/argument_uses.hpp"
#include "compiler/passes/arguments.hpp"
#include "compiler/passes/calls.hpp"
#include "compiler/passes/defined_behaviour.hpp"
#include "compiler/passes/hold_collectives.hpp"
#include "compiler/passes/liberties.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"

namespace tandem::compiler {
namespace {

using llvm::Function;

// A pass takes a function, and then whichever of these it needs.
template <auto pass>
void apply(Function& function, Compilation& c) {
  const auto takes = [&]<typename... Rest>(Rest&&...) {
    return std::is_invocable<decltype(pass), Function&, Rest...>();
  };
  if constexpr (decltype(takes())::value)
    pass(function);
  else if constexpr (decltype(takes(c))::value)
    pass(function, c);
  else if constexpr (decltype(takes(c.info))::value)
    pass(function, c.info);
  else if constexpr (decltype(takes(*c.machine.get()))::value)
    pass(function, *c.machine.get());
  else if constexpr (decltype(takes(c.machine))::value)
    pass(function, c.machine);
  else if constexpr (decltype(takes(c.machine.unit()))::value)
    pass(function, c.machine.unit());
  else if constexpr (decltype(takes(c.code.assumes))::value)
    pass(function, c.code.assumes);
  else if constexpr (decltype(takes(c.sub_groups))::value)
    pass(function, c.sub_groups);
  else
    pass(function, c.info, c.code.assumes);
}

template <auto pass>
void on_module(Compilation& c) {
  pass(c.module);
}

template <auto pass>
void on_kernel(Compilation& c) {
  apply<pass>(*c.kernel, c);
}

template <auto pass>
void on_each(Compilation& c) {
  for (Function* function : c.functions()) apply<pass>(*function, c);
}

template <const std::string_view& passes>
void llvm_passes(Compilation& c) {
  for (Function* function : c.functions()) run_llvm_passes(*function, passes, c.machine.get());
}

// None of these duplicates or threads branches, which would blur where work-items meet again.
constexpr std::string_view variables = "promote-variables";
constexpr std::string_view pointers = "early-cse,simplifycfg,infer-generic-pointers";
constexpr std::string_view values = "early-cse,instcombine<no-verify-fixpoint>,simplifycfg";
constexpr std::string_view stores =
    "loop-mssa(licm<allowspeculation>),dse,adce,simplifycfg<hoist-common-insts;sink-common-insts>,"
    "instcombine<no-verify-fixpoint>";
constexpr std::string_view indices = "early-cse,adce";
constexpr std::string_view places = "early-cse,lcssa";
constexpr std::string_view tiles =
    "simplifycfg,early-cse,instsimplify,loop-mssa(licm<allowspeculation>),adce,simplifycfg";

void describe_variables(Compilation& c) { c.debug_info.emplace(*c.kernel, c.memory); }

void mark_idle_regions(Compilation& c) {
  if (c.sub_groups.span_rows) return;
  for (const Region& region : c.regions.list) mark_idle_items(*region.function, c.code.assumes);
}

void widen_own_indices(Compilation& c) {
  if (c.has_own_loops) for_each(c.functions(), [](Function* each) { widen_indices(*each); });
}

void survey_moves(Compilation& c) { c.moves.survey(*c.kernel, c.info); }

void define_moves(Compilation& c) {
  for (Function* function : c.functions()) c.moves.survey_accesses(*function, c.machine.unit(), c.tactics);
  if (c.vectorizes) c.moves.define_in(c.module);
}

// Its groups must run side by side, and its items take turns, so it is not run in boxes.
void yield_in_groups(Compilation& c) {
  add_yields(*c.kernel);
  if (!calls_of(*c.kernel, Primitive::yield).empty()) c.code.ignores_groups = false;
}

using enum When;

// clang-format off
constexpr Pass passes[] = {
    // name                     when        needs                    makes            spoils
    {"adopt-target",            always,     0,                       0,               0,           adopt_target},
    {"narrow-vector-stores",    always,     as_written,              0,               0,           on_each<narrow_vector_stores>},
    {"define-behaviour",        always,     0,                       defined,         0,           on_module<define_behaviour>},
    {"hold-collectives",        always,     as_written,              0,               0,           on_module<hold_collectives_in_loops>},
    {"settle-fusion",           always,     as_written,              0,               0,           settle_fusion},
    {"describe-parameters",     always,     0,                       0,               0,           on_kernel<describe_parameters>},
    {"fold-known-words",        always,     0,                       0,               0,           on_kernel<fold_known_words>},
    {"inline",                  always,     defined,                 inlined,         as_written,  inline_by_cost},
    {"fold-known-words",        always,     0,                       0,               0,           on_kernel<fold_known_words>},
    {"describe-variables",      debugged,   inlined,                 0,               0,           describe_variables},
    {"drop-private-volatile",   always,     0,                       0,               0,           on_each<drop_private_volatile>},
    {"promote-variables",       always,     defined,                 0,               normal_flow, llvm_passes<variables>},
    {"simplify-pointers",       optimised,  defined,                 0,               normal_flow, llvm_passes<pointers>},
    {"simplify-signatures",     with_calls, inlined,                 0,               0,           on_kernel<simplify_signatures>},
    {"promote-variables",       with_calls, defined,                 0,               normal_flow, llvm_passes<variables>},
    {"simplify-pointers",       with_calls, defined,                 0,               normal_flow, llvm_passes<pointers>},
    {"fold-known-words",        always,     0,                       0,               0,           on_kernel<fold_known_words>},
    {"add-checks",              checked,    inlined,                 0,               normal_flow, add_checks},
    {"lower-work-items",        always,     inlined,                 with_primitives, 0,           lower_work_items},
    {"infer-effects",           with_calls, with_primitives,         0,               0,           on_kernel<infer_effects>},
    {"define-argument-uses",    always,     inlined,                 0,               0,           on_kernel<define_argument_uses>},

    {"simplify-values",         optimised,  defined,                 0,               normal_flow, llvm_passes<values>},
    {"raise-retried-sums",      optimised,  0,                       0,               normal_flow, on_each<raise_retried_sums>},
    {"fence-waits",             always,     with_primitives,         0,               0,           on_kernel<fence_waits>},
    {"survey-moves",            optimised,  inlined,                 0,               0,           survey_moves},
    {"optimise-loops",          optimised,  defined,                 0,               normal_flow, on_each<optimise_loops>},
    {"expand-memory-intrinsics", optimised, 0,                       0,               normal_flow, on_each<expand_item_sized_intrinsics>},
    {"choose-vector-layout",    optimised,  with_primitives,         0,               0,           on_each<choose_vector_layout>},
    {"split-vectors",           optimised,  0,                       0,               0,           on_each<split_vectors>},
    {"simplify-loads",          optimised,  defined,                 0,               normal_flow, on_each<simplify_loads>},
    {"split-vectors",           optimised,  0,                       0,               0,           on_each<split_vectors>},
    {"simplify-stores",         optimised,  defined,                 0,               normal_flow, llvm_passes<stores>},
    {"uncover-variables",       always,     0,                       0,               0,           on_each<uncover_variables>},
    {"split-records",           always,     0,                       0,               normal_flow, on_each<split_records>},
    {"skip-idle-atomics",       optimised,  inlined,                 0,               normal_flow, on_kernel<skip_idle_atomics>},

    {"normalize-flow",          always,     0,                       normal_flow,     0,           on_each<normalize_flow>},
    {"drop-local-volatile",     optimised,  normal_flow,             0,               0,           on_each<drop_local_volatile>},
    {"settle-liberties",        always,     normal_flow,             0,               0,           on_each<settle_liberties>},
    {"lower-half",              always,     0,                       0,               0,           on_each<lower_half>},
    {"drop-hints",              always,     0,                       0,               0,           on_each<drop_hints>},
    {"split-inductions",        optimised,  normal_flow,             0,               0,           on_each<split_inductions>},
    {"narrow-addresses",        optimised,  with_primitives,         narrowed,        0,           on_each<narrow_addresses>},
    {"simplify-indices",        optimised,  0,                       0,               normal_flow, llvm_passes<indices>},
    {"normalize-flow",          optimised,  0,                       normal_flow,     0,           on_each<normalize_flow>},
    {"unroll-row-walks",        optimised,  narrowed | normal_flow,  0,               0,           on_each<unroll_row_walks>},
    {"define-work-bound",       always,     normal_flow,             0,               0,           on_kernel<define_work_bound>},
    {"define-private-sums",     optimised,  normal_flow,             0,               0,           on_kernel<define_private_sums>},
    {"mark-streaming-stores",   optimised,  narrowed,                0,               0,           on_kernel<mark_streaming_stores>},
    {"place-memory",            always,     with_primitives,         0,               0,           place_memory},
    {"lift-primitives",         with_calls, with_primitives,         0,               0,           on_kernel<lift_primitives>},
    {"simplify-places",         optimised,  0,                       0,               0,           llvm_passes<places>},

    {"add-yields",              always,     normal_flow,             0,               0,           yield_in_groups},
    {"separate-collectives",    always,     normal_flow,             0,               0,           on_kernel<separate_collectives>},
    {"unshare-guarded-loads",   always,     normal_flow,             0,               0,           on_kernel<unshare_guarded_loads>},
    {"cut-barriers",            always,     normal_flow,             in_regions,      normal_flow, cut_regions},
    {"simplify-regions",        always,     in_regions,              0,               normal_flow, simplify_regions},
    {"normalize-flow",          always,     0,                       normal_flow,     0,           on_each<normalize_flow>},
    {"order-for-registers",     optimised,  normal_flow,             0,               0,           on_each<order_for_registers>},
    {"mark-idle-items",         optimised,  in_regions | normal_flow, 0,              0,           mark_idle_regions},
    {"widen",                   always,     in_regions | normal_flow, widened,        normal_flow, widen_regions},
    {"define-entry",            always,     widened,                 0,               0,           define_entry},
    {"remove-unused",           always,     widened,                 0,               0,           remove_unused},

    {"lower-local-atomics",     always,     widened,                 0,               0,           on_each<lower_local_atomics>},
    {"drop-streaming",          optimised,  widened,                 0,               0,           on_each<drop_streaming>},
    {"simplify-tiles",          optimised,  widened,                 0,               0,           llvm_passes<tiles>},
    {"widen-indices",           optimised,  widened,                 0,               0,           widen_own_indices},
    {"vectorize-own-loops",     optimised,  widened,                 0,               0,           on_each<vectorize_own_loops>},
    {"forbid-reordering",       always,     0,                       0,               0,           on_each<forbid_reordering>},
    {"settle-fusion",           always,     0,                       0,               0,           settle_fusion},
    {"expand-rounding",         always,     0,                       0,               0,           on_each<expand_rounding>},
    {"define-moves",            optimised,  widened,                 0,               0,           define_moves},
    {"expand-masked-accesses",  always,     widened,                 0,               0,           on_each<expand_masked_accesses>},
    {"lower-private-sums",      optimised,  widened,                 0,               0,           on_each<lower_private_sums>},
    {"carry-masks",             optimised,  widened,                 0,               0,           on_each<carry_masks>},
    {"fence-bit-selects",       always,     0,                       0,               0,           on_each<fence_bit_selects>},
    {"emit-object",             always,     widened,                 0,               0,           emit_object},
};
// clang-format on

constexpr bool needs_are_met(When left_out) {
  unsigned forms = as_written;
  for (const Pass& pass : passes) {
    if (pass.when == left_out) continue;
    if ((pass.needs & ~forms) != 0) return false;
    forms = (forms & ~pass.spoils) | pass.makes;
  }
  return true;
}

static_assert(needs_are_met(optimised) && needs_are_met(debugged));

}  // namespace

std::span<const Pass> pipeline() { return passes; }

}  // namespace tandem::compiler
