#include "compiler/rtl/engine/simplify.hpp"

#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "binary/logic.hpp"
#include "compiler/analysis/evolution.hpp"
#include "compiler/builtins/lower_half.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/passes/calls.hpp"
#include "compiler/passes/defined_behaviour.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"
#include "compiler/rtl/engine/accumulators.hpp"
#include "compiler/rtl/engine/lane_order.hpp"
#include "compiler/rtl/engine/rings.hpp"
#include "compiler/rtl/lower/origins.hpp"
#include "compiler/rtl/lower/values.hpp"

using namespace llvm;
using namespace tandem::compiler;

namespace tandem::rtl {
namespace {

// For a loop that is unrolled unasked, in units of about a 32-bit adder.
constexpr uint64_t short_loop_weight = 400;
constexpr uint64_t array_loop_weight = 1500;  // if that may turn a small array into registers
constexpr uint64_t small_array_bytes = 224;
constexpr uint64_t most_unrolled_weight = 200'000;

// None of these changes the form of an address, as instcombine would.
constexpr const char* tidy = "promote-variables,early-cse,instsimplify,simplifycfg,adce";

uint64_t weight_of(const Instruction& instruction) {
  if (isa<PHINode, CastInst, GetElementPtrInst>(instruction) || instruction.isTerminator()) return 0;
  if (isa<LoadInst, StoreInst>(instruction)) return 4;
  if (instruction.isIntDivRem() || instruction.isAtomic()) return 40;
  if (instruction.getType()->isFPOrFPVectorTy() && isa<BinaryOperator, CallInst>(instruction)) return 50;
  return instruction.getOpcode() == Instruction::Mul ? 4 : 1;
}

// Zero unless it accesses a private array.
uint64_t array_bytes(const Instruction& instruction) {
  const Value* pointer = getLoadStorePointerOperand(&instruction);
  const auto* array = pointer ? dyn_cast<AllocaInst>(getUnderlyingObject(pointer)) : nullptr;
  return array ? array->getAllocationSize(instruction.getDataLayout())->getFixedValue() : 0;
}

// For each pass of the loop, on average, if unrolling it gives the loop within a constant length, as in a
// sort. Otherwise zero.
unsigned inner_trips(const Loop& loop, ScalarEvolution& scalars) {
  if (loop.getSubLoops().size() != 1 || !loop.getSubLoops().front()->isInnermost()) return 0;
  const Loop* inner = loop.getSubLoops().front();
  const SCEV* trips = scalars.getBackedgeTakenCount(inner);
  if (isa<SCEVCouldNotCompute, SCEVConstant>(trips) || SCEVExprContains(trips, IsaPred<SCEVUnknown>))
    return 0;
  return divideCeil(scalars.getSmallConstantMaxTripCount(inner), 2);
}

bool should_dissolve(const Loop& loop, unsigned trips, ScalarEvolution& scalars) {
  uint64_t weight = 0;
  uint64_t largest_array = 0;
  bool has_barrier = false;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& each : *block) {
      weight += trips * weight_of(each);
      has_barrier |= primitive_of(&each) == Primitive::barrier;
      largest_array = std::max(largest_array, array_bytes(each));
    }
  }
  const unsigned asked = copies_by_pragma(loop);
  if (asked == 0 && hasUnrollTransformation(&loop) != TM_ForcedByUser) {
    const bool frees_array = largest_array != 0 && largest_array <= small_array_bytes;
    const uint64_t repeats = loop.isInnermost() ? 1 : frees_array ? inner_trips(loop, scalars) : 0;
    return repeats != 0 && !has_barrier &&
           weight <= (frees_array ? array_loop_weight : short_loop_weight) / repeats;
  }
  if (weight > most_unrolled_weight && (asked == 0 || asked >= trips)) {
    throw Obstacles(
        Refusal(line_of(loop.getStartLoc(), *loop.getHeader()->getParent()),
                loop.getHeader()->getParent()->getName().str(),
                "unrolled, this loop is far too large for an XC7Z020; give #pragma unroll a smaller count")
            .what());
  }
  return asked == 0 || asked >= trips;
}

// Goes from the inside out, as far as it can without tidying.
bool dissolve_loops(Function& kernel) {
  Evolution evolution(kernel);
  const TargetTransformInfo costs(kernel.getDataLayout());
  OptimizationRemarkEmitter remarks(&kernel);
  SmallPtrSet<const Loop*, 8> changed;
  bool has_changed = false;
  const SmallVector<Loop*, 4> loops = evolution.loops.getLoopsInPreorder();
  for (Loop* loop : reverse(loops)) {
    Loop* parent = loop->getParentLoop();
    if (changed.contains(loop)) continue;
    const bool is_asked = hasUnrollTransformation(loop) == TM_ForcedByUser;
    const unsigned exact = evolution.scalars.getSmallConstantTripCount(loop);
    const unsigned trips =
        exact == 0 && is_asked ? evolution.scalars.getSmallConstantMaxTripCount(loop) : exact;
    if (trips == 0 || (exact == 0 && trips > short_loop_weight) ||
        !should_dissolve(*loop, trips, evolution.scalars))
      continue;
    const UnrollLoopOptions options{.Count = trips, .Force = true};
    if (UnrollLoop(loop, options, &evolution.loops, &evolution.scalars, &evolution.dominators,
                   &evolution.assumptions, &costs, &remarks, true) == LoopUnrollResult::Unmodified) {
      continue;
    }
    has_changed = true;
    for (; parent; parent = parent->getParentLoop()) changed.insert(parent);
  }
  return has_changed;
}

// What logic has no operation for becomes code that it has.
void spell_out(Function& kernel) {
  expand_memory_intrinsics(kernel);
  const TargetTransformInfo costs(kernel.getDataLayout());
  for (Instruction* each : SmallVector<Instruction*>(make_pointer_range(instructions(kernel)))) {
    const auto* call = dyn_cast<CallInst>(each);
    if (auto* copy = dyn_cast<MemCpyInst>(each)) {
      expandMemCpyAsLoop(copy, costs);
    } else if (auto* fill = dyn_cast<MemSetInst>(each)) {
      expandMemSetAsLoop(fill);
    } else if (auto* move = dyn_cast<MemMoveInst>(each)) {
      if (!expandMemMoveAsLoop(move, costs)) continue;
    } else if (call && call->getCalledFunction()->getName() == "__tandem_has_fma") {
      each->replaceAllUsesWith(ConstantInt::get(each->getType(), 1));
    } else {
      continue;
    }
    each->eraseFromParent();
  }
}

}  // namespace

void refuse_obstacles(const llvm::Module& module, const llvm::Module& source, const KernelInfo& kernel) {
  std::vector<Refusal> refusals;
  const SourceLine start = line_of(*module.getFunction(kernel.name));
  for (const ArgumentInfo& argument : kernel.arguments) {
    if (argument.kind != ArgumentKind::image && argument.kind != ArgumentKind::sampler) continue;
    refusals.emplace_back(
        start, kernel.name,
        "the argument '" + argument.name + "' is an image or a sampler; pass the pixels in a buffer");
  }
  if (kernel.local_bytes > logic_most_local_bytes) {
    refusals.emplace_back(start, kernel.name,
                          "it declares " + std::to_string(kernel.local_bytes) +
                              " bytes of local memory, and an XC7Z020 has room for " +
                              std::to_string(logic_most_local_bytes) + "; use smaller tiles");
  }
  for (const Function& function : module) {
    for (const Instruction& each : instructions(function)) {
      const auto* call = dyn_cast<CallInst>(&each);
      const Function* callee = call ? call->getCalledFunction() : nullptr;
      if (!callee || !callee->isDeclaration() || !callee->getName().contains("printf")) continue;
      refusals.emplace_back(
          line_of(each.getDebugLoc(), function), kernel.name,
          "printf is not available in logic; store the values in a buffer, or debug on pthread");
    }
  }
  for (const Function& function : source) {
    for (const Instruction& each : instructions(function)) {
      const auto is_double = [](const Value* value) {
        return value->getType()->getScalarType()->isDoubleTy();
      };
      if (!is_double(&each) && none_of(each.operand_values(), is_double)) continue;
      refusals.emplace_back(line_of(each.getDebugLoc(), function), kernel.name,
                            "double is not available in logic; use float, with literals such as 0.5f, or run "
                            "this kernel on pthread");
    }
  }
  Obstacles::raise_any(refusals);
}

unsigned copies_by_pragma(const Loop& loop) {
  if (getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable")) return 1;
  return getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count").value_or(0);
}

bool keeps_loops_by_pragma(llvm::Module& module) {
  return any_of(module, [](Function& function) {
    if (function.isDeclaration() || (function.hasLocalLinkage() && is_from_library(function)) ||
        !function.getSubprogram())
      return false;
    const LoopInfo loops{DominatorTree(function)};
    return any_of(loops.getLoopsInPreorder(), [](const Loop* loop) { return copies_by_pragma(*loop) != 0; });
  });
}

void simplify_for_engine(Function& kernel, const KernelInfo& info) {
  llvm::Module& module = *kernel.getParent();
  for (Function& function : module) {
    function.removeFnAttr(Attribute::OptimizeNone);
    if (!function.isDeclaration()) narrow_vector_stores(function);
  }
  define_behaviour(module);
  InliningPlan plan = plan_inlining(kernel, false);
  for (const Function& function : module) {
    if (&function != &kernel && is_from_library(function) && exact_builtin(function.getName()))
      plan.kept.insert(&function);
  }
  inline_calls(kernel, plan);
  for (Function& function : module) {
    if (plan.kept.contains(&function)) {
      function.setDoesNotAccessMemory();
      function.setDoesNotThrow();
      function.setWillReturn();
    }
  }
  for (Argument& argument : kernel.args()) {
    if (argument.hasByValAttr())
      copy_by_value(argument, argument.getParamByValType(), argument.getParamAlign().valueOrOne());
  }
  drop_private_volatile(kernel);
  run_llvm_passes(kernel, tidy);
  kernel.addFnAttr(group_use_attribute, std::to_string(static_cast<int>(group_use(kernel))));
  lower_work_item_functions(kernel, {.group_size = info.required_group_size}, {});
  // So that ids and the range's size are seen to be fixed within loops.
  const auto is_fixed = [](Primitive primitive) {
    return is_contained({Primitive::group_word, Primitive::global_id, Primitive::local_id}, primitive);
  };
  for (CallInst* word : calls_where(kernel, is_fixed)) {
    if (!word->getParent()->isEntryBlock())
      word->moveBefore(kernel.getEntryBlock().getTerminator()->getIterator());
  }
  spell_out(kernel);
  run_llvm_passes(kernel, "fix-irreducible,loop-mssa(loop-rotate)");
  do {
    run_llvm_passes(kernel, tidy);
    normalize_flow(kernel);
  } while (dissolve_loops(kernel));
  uncover_variables(kernel);
  turn_rings(kernel);
  hold_bounds(kernel);
  hold_accumulators(kernel);
  run_llvm_passes(kernel, tidy);
  uncover_variables(kernel);
  lower_half_to_conversions(kernel);
  spell_out(kernel);
  normalize_flow(kernel);
  // The analyses expect constants on the right.
  for (Instruction& each : instructions(kernel)) {
    if (auto* operation = dyn_cast<BinaryOperator>(&each); operation && isa<Constant>(each.getOperand(0)))
      operation->swapOperands();
  }
  kernel.addFnAttr(lane_dimension_attribute, std::to_string(put_rows_first(kernel)));
}

}  // namespace tandem::rtl
