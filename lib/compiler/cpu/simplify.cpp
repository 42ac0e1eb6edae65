#include "compiler/cpu/simplify.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/builtins/lower_half.hpp"
#include "compiler/cpu/arguments.hpp"
#include "compiler/cpu/around_waits.hpp"
#include "compiler/cpu/hold_collectives.hpp"
#include "compiler/cpu/inspect/checks.hpp"
#include "compiler/passes/defined_behaviour.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"
#include "compiler/vectorize/layout.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// No pass here duplicates or threads branches, which would blur where work-items meet again.
constexpr StringLiteral first_passes = "promote-variables,early-cse,simplifycfg,infer-generic-pointers";
constexpr StringLiteral value_passes = "early-cse,instcombine<no-verify-fixpoint>,simplifycfg";
constexpr StringLiteral loop_passes =
    "loop-mssa(loop-rotate,licm<allowspeculation>),instcombine<no-verify-fixpoint>,simplifycfg,"
    "unroll-short-loops,promote-variables,infer-generic-pointers,instcombine<no-verify-fixpoint>,simplifycfg";
constexpr StringLiteral memory_passes =
    "promote-variables,early-cse<memssa>,instcombine<no-verify-fixpoint>,gvn<no-pre;no-load-pre>";
constexpr StringLiteral last_passes =
    "loop-mssa(licm<allowspeculation>),dse,adce,simplifycfg<hoist-common-insts;sink-common-insts>,"
    "instcombine<no-verify-fixpoint>";

// Decided before any pass sees a constant, so that every variant rounds alike.
void settle_fusion(Module& module, bool has_fma) {
  for (Function& function : module) {
    const bool is_query = function.getName() == "__tandem_has_fma";
    if (!is_query && function.getIntrinsicID() != Intrinsic::fmuladd) continue;
    for (User* user : make_early_inc_range(function.users())) {
      auto* call = cast<CallInst>(user);
      IRBuilder<> builder(call);
      const SmallVector<Value*> operands(call->args());
      if (is_query)
        call->replaceAllUsesWith(builder.getInt32(has_fma));
      else if (has_fma)
        call->replaceAllUsesWith(builder.CreateIntrinsic(call->getType(), Intrinsic::fma, operands));
      else
        call->replaceAllUsesWith(
            builder.CreateFAdd(builder.CreateFMul(operands[0], operands[1]), operands[2]));
      call->eraseFromParent();
    }
  }
}

bool has_vectors(const Function& function) {
  return any_of(instructions(function), [](const Instruction& instruction) {
    return instruction.getType()->isVectorTy() ||
           any_of(instruction.operand_values(), [](const Value* v) { return v->getType()->isVectorTy(); });
  });
}

bool keeps_vectors(Function& function, const VectorUnit& unit) {
  normalize_flow(function);
  return should_keep_vectors(Flow(function), unit);
}

bool has_loops(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(function, back_edges);
  return !back_edges.empty();
}

}  // namespace

void inline_kernel(Function& kernel, const KernelInfo& info, const Machine& machine,
                   const cpu::Variant& variant) {
  for (Function& function : *kernel.getParent()) narrow_vector_stores(function);
  define_behaviour(*kernel.getParent());
  hold_collectives_in_loops(*kernel.getParent());
  settle_fusion(*kernel.getParent(), machine.unit().has_fma);
  describe_parameters(kernel, info, variant);
  fold_known_words(kernel, info, variant);
  inline_everything(kernel);
  kernel.setAttributes(kernel.getAttributes().removeFnAttributes(kernel.getContext()));
  machine.set_attributes(kernel);
  fold_known_words(kernel, info, variant);
}

SubGroups lower_kernel(Function& kernel, const KernelInfo& info, const Machine& machine,
                       cpu::KernelCode& code) {
  drop_private_volatile(kernel);
  run_llvm_passes(kernel, code.has_debug_info ? StringLiteral("promote-variables") : first_passes,
                  machine.get());
  fold_known_words(kernel, info, code.assumes);
  if (code.assumes.checked) {
    check_bounds(kernel, info);
    check_barriers(kernel);
  }

  const GroupUse use = group_use(kernel);
  if (use == GroupUse::none) code.assumes.group_size = {};
  code.ignores_groups =
      use == GroupUse::none || (use == GroupUse::ids && code.assumes.group_size == single_item);
  const SubGroups sub_groups = sub_groups_of(kernel, info, code.assumes);
  lower_work_item_functions(kernel, code.assumes, sub_groups);
  return sub_groups;
}

void optimise_kernel(Function& kernel, const Machine& machine, const cpu::KernelCode& code,
                     SubGroups sub_groups) {
  const auto run = [&](StringRef pipeline) { run_llvm_passes(kernel, pipeline, machine.get()); };
  run(value_passes);
  if (has_loops(kernel)) fence_waits(kernel);
  // The second round unrolls the loops whose bounds the first has taken out of private arrays.
  for (int round = 0; round < 2 && has_loops(kernel); ++round) run(loop_passes);

  expand_memory_intrinsics(kernel);
  const bool runs_alone = code.assumes.group_size == single_item && !code.ignores_groups;
  const bool splits = has_vectors(kernel) &&
                      (sub_groups.size != 0 || (!runs_alone && !keeps_vectors(kernel, machine.unit())));
  const auto split_vectors = [&] {
    if (!splits) return;
    expand_vector_casts(kernel);
    run("scalarizer<load-store>");
  };
  split_vectors();
  run(memory_passes);
  split_vectors();  // SROA and GVN make vectors and casts of their own
  run(last_passes);
  uncover_variables(kernel);
  split_records(kernel);

  normalize_flow(kernel);
  drop_local_volatile(kernel);
  lower_half(kernel, *machine.get());
  unroll_row_walks(kernel);
  drop_promises(kernel);
  split_inductions(kernel);
  narrow_addresses(kernel);
  run("early-cse,adce");
}

}  // namespace tandem::compiler
