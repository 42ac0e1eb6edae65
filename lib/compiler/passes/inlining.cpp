#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>
#include <stdexcept>

#include "compiler/analysis/evolution.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/calls.hpp"
#include "compiler/passes/defined_behaviour.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// In instructions. A call spills every live vector, which a small function does not repay.
constexpr double smallest_kept = 100;
// What the further copies of one function may add. So the kernel grows with its source, not with its call
// tree.
constexpr double most_added = 8000;

// With its variables in registers, a callee is smaller and constant arguments prune it as it is copied.
// Those that a debugger will look for stay in memory.
void promote_variables(Function& function) {
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : function.getEntryBlock())
    if (auto* variable = dyn_cast<AllocaInst>(&instruction);
        variable && isAllocaPromotable(variable) && findDVRDeclares(variable).empty())
      variables.push_back(variable);
  if (variables.empty()) return;
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
  zero_undefined_operands(function);
}

// How often `#pragma unroll` will copy each block that it copies at all.
DenseMap<const BasicBlock*, double> unrolled_copies(Function& function) {
  DenseMap<const BasicBlock*, double> copies;
  const auto has_pragma = [](const BasicBlock& block) {
    return block.getTerminator()->hasMetadata(LLVMContext::MD_loop);
  };
  if (none_of(function, has_pragma)) return copies;
  Evolution evolution(function);
  for (const Loop* loop : evolution.loops.getLoopsInPreorder()) {
    if (hasUnrollTransformation(loop) != TM_ForcedByUser) continue;
    const unsigned trips = std::max(evolution.scalars.getSmallConstantTripCount(loop), 1U);
    for (const BasicBlock* block : loop->blocks()) copies.try_emplace(block, 1).first->second *= trips;
  }
  return copies;
}

bool is_builtin(const Function& function) { return !function.hasPrivateLinkage(); }

// Barriers, sub-groups and waits shape the whole kernel, and an image's format is folded where it is known.
bool belongs_in_kernel(const Instruction& instruction) {
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) return !variable->isStaticAlloca();
  if (const auto* load = dyn_cast<LoadInst>(&instruction);
      load && load->getPointerAddressSpace() == private_space)
    return false;
  if (isa<FenceInst>(instruction)) return true;
  if (instruction.isAtomic() || instruction.isVolatile()) return !instruction.use_empty();
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call) return false;
  const Function& callee = *call->getCalledFunction();
  return callee.getName() == "__tandem_barrier" || callee.getName().starts_with("__tandem_sub_group_") ||
         (is_builtin(callee) && callee.getName().contains("image"));
}

// An atomic's builtin always gives what it found, which its caller may ignore. An exchange also stores that.
bool is_blind_update(const Instruction& call) {
  const StringRef name = callee_of(&call)->getName();
  return is_builtin(*callee_of(&call)) && call.use_empty() && name.contains("atom") &&
         !name.contains("fence") && !name.contains("compare_exchange");
}

bool has_plain_signature(const Function& function) {
  return none_of(function.getFunctionType()->subtypes(), std::mem_fn(&Type::isAggregateType));
}

// With what is inlined into it.
struct Measure {
  DenseMap<const BasicBlock*, double> copies;
  double calls = 0;  // of it
  uint64_t instructions = 0;
  double unrolled_instructions = 0;
  bool belongs_in_kernel = false;
};

void inline_into(Function& function, const InliningPlan& plan) {
  SmallVector<CallBase*> pending;
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<CallBase>(&instruction)) pending.push_back(call);
  // The last call first: inlining moves the rest of the block, which is then short.
  while (!pending.empty()) {
    CallBase* call = pending.pop_back_val();
    const Function* callee = callee_of(call);
    if (!callee || plan.kept.contains(callee)) continue;
    InlineFunctionInfo inlined;
    if (const InlineResult result = InlineFunction(*call, inlined, false, nullptr, false);
        !result.isSuccess())
      throw std::runtime_error("cannot inline " + callee->getName().str() + ": " + result.getFailureReason());
    pending.append(inlined.InlinedCallSites);
  }
}

}  // namespace

InliningPlan plan_inlining(Function& kernel, bool may_keep_calls) {
  const SmallVector<Function*> functions = callees_first(kernel);
  std::map<const Function*, Measure> measures;
  for (Function* function : functions) {
    promote_variables(*function);
    Measure& own = measures[function];
    if (!is_builtin(*function)) own.copies = unrolled_copies(*function);
    for (const Instruction& each : instructions(function))
      if (const Function* callee = callee_of(&each))
        measures[callee].calls += own.copies.lookup_or(each.getParent(), 1);
  }

  InliningPlan plan;
  for (const Function* function : functions) {
    Measure& own = measures[function];
    for (const Instruction& each : instructions(function)) {
      const Function* callee = callee_of(&each);
      const Measure* inlined = callee && !plan.kept.contains(callee) ? &measures[callee] : nullptr;
      own.instructions = SaturatingAdd(own.instructions, inlined ? inlined->instructions : 1);
      own.unrolled_instructions +=
          own.copies.lookup_or(each.getParent(), 1) * (inlined ? inlined->unrolled_instructions : 1);
      own.belongs_in_kernel |=
          belongs_in_kernel(each) || (inlined && inlined->belongs_in_kernel && !is_blind_update(each));
    }
    const bool can_keep =
        may_keep_calls && !is_builtin(*function) && !own.belongs_in_kernel && has_plain_signature(*function);
    const bool is_costly = own.unrolled_instructions >= smallest_kept &&
                           own.unrolled_instructions * (own.calls - 1) > most_added;
    if (can_keep && (is_costly || function->hasFnAttribute(Attribute::NoInline))) plan.kept.insert(function);
    if (function == &kernel || plan.kept.contains(function))
      plan.instructions = SaturatingAdd(plan.instructions, own.instructions);
  }
  return plan;
}

void inline_calls(Function& kernel, const InliningPlan& plan) {
  // The build has refused such kernels, except in stored programs and for checked code.
  if (plan.instructions > 2 * max_kernel_instructions)
    throw std::runtime_error("with its calls inlined, the kernel has more than 4 million instructions");
  const SmallVector<Function*> functions = callees_first(kernel);
  // As scoped metadata, `restrict` would grow with the square of the number of calls.
  for (Function* callee : drop_end(functions))
    for (Argument& argument : callee->args()) argument.removeAttr(Attribute::NoAlias);
  for (Function* function : functions)
    if (function == &kernel || plan.kept.contains(function)) inline_into(*function, plan);

  const SmallPtrSet<Function*, 8> reached(llvm::from_range, callees_first(kernel));
  for (Function& function : *kernel.getParent())
    if (!reached.contains(&function) && !function.isDeclaration()) function.deleteBody();
  for (Function& function : make_early_inc_range(*kernel.getParent()))
    if (&function != &kernel && function.use_empty()) function.eraseFromParent();
}

}  // namespace tandem::compiler
