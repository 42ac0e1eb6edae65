#include "compiler/rtl/lower/lower.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/lower/origins.hpp"
#include "compiler/rtl/lower/paths.hpp"
#include "compiler/rtl/lower/stream_values.hpp"

namespace tandem::rtl {
namespace {

using llvm::BasicBlock;
using llvm::dyn_cast;

constexpr unsigned max_instructions = 2'000'000;
constexpr unsigned max_uncertain_iterations = 512;  // those which only some work-items reach

// A function's blocks in the order to run them. Its variables become values, which leave loops through phis.
struct Outline {
  explicit Outline(llvm::Function& function) {
    llvm::DominatorTree dominators(function);
    std::vector<llvm::AllocaInst*> variables;
    for (llvm::Instruction& instruction : function.getEntryBlock()) {
      auto* variable = dyn_cast<llvm::AllocaInst>(&instruction);
      if (variable && llvm::isAllocaPromotable(variable)) variables.push_back(variable);
    }
    llvm::PromoteMemToReg(variables, dominators);
    loops.analyze(dominators);
    for (llvm::Loop* loop : loops) llvm::formLCSSARecursively(*loop, dominators, &loops, nullptr);

    llvm::ReversePostOrderTraversal<const llvm::Function*> order(&function);
    if (llvm::containsIrreducibleCFG<const BasicBlock*>(order, loops)) {
      throw Refusal("a goto in '" + source_name(function) + "' jumps into a loop");
    }
    for (const BasicBlock* block : order) {
      const llvm::Loop* loop = loops.getLoopFor(block);
      steps[loop].push_back(block);
      if (loop && loop->getHeader() == block) steps[loop->getParentLoop()].push_back(block);
    }
  }

  llvm::LoopInfo loops;
  // Per loop, and under null for the function: its own blocks, with a header for each loop inside it.
  std::map<const llvm::Loop*, std::vector<const BasicBlock*>> steps;
  bool is_running = false;
};

struct Frame : Paths {
  Frame(const Outline& code, Values& values, Predicates& predicates)
      : Paths(values, predicates), outline(code) {}

  const Outline& outline;
};

class Executor {
 public:
  Executor(Dataflow& flow, const llvm::DataLayout& layout)
      : flow_(flow),
        predicates_(flow.graph()),
        values_(flow, predicates_, layout),
        origins_(flow.graph(), flow.origins) {}

  void run_kernel(llvm::Function& kernel) {
    origins_.move_to(line_of(kernel));
    try {
      const auto& group = flow_.kernel.required_group_size;
      if (group[1] > 1 || group[2] > 1) throw Refusal("its reqd_work_group_size has more than one dimension");
      for (const llvm::Argument& argument : kernel.args()) values_.bind_kernel_argument(argument);
      run_function(kernel, Predicate::always);
      values_.finish();
    } catch (const Refusal& refusal) {
      flow_.refuse(refusal.what(), origins_.current());
    }
  }

 private:
  Lanes run_function(llvm::Function& function, Predicate when) {
    Outline& outline = outlines_.try_emplace(&function, function).first->second;
    if (std::exchange(outline.is_running, true))
      throw Refusal("'" + source_name(function) + "' is recursive");
    Frame frame(outline, values_, predicates_);
    frame.arrivals[&function.getEntryBlock()].push_back({when});
    run_steps(frame, nullptr);
    outline.is_running = false;
    return function.getReturnType()->isVoidTy() ? Lanes()
                                                : frame.merge(frame.returns, 0, function.getReturnType());
  }

  void run_steps(Frame& frame, const llvm::Loop* loop) {
    for (const BasicBlock* block : frame.outline.steps.at(loop)) {
      const llvm::Loop* inner = frame.outline.loops.getLoopFor(block);
      if (inner == loop) {
        run_block(frame, *block);
      } else {
        run_loop(frame, *inner);
      }
    }
  }

  void run_loop(Frame& frame, const llvm::Loop& loop) {
    unsigned uncertain = 0;
    Predicate previous = Predicate::never;
    for (Predicate when; (when = frame.any_of(frame.arrivals[loop.getHeader()])) != Predicate::never;
         previous = when) {
      if (when != previous) ++uncertain;
      if (uncertain > max_uncertain_iterations + 1 || instructions_ > max_instructions) {
        origins_.move_to(loop.getStartLoc());
        throw Refusal(uncertain > 1 ? "the length of this loop is not a constant, or is too great to unroll"
                                    : "this loop is too long to unroll");
      }
      run_steps(frame, &loop);
    }
  }

  void run_block(Frame& frame, const BasicBlock& block) {
    const std::vector<Arrival> arrivals = std::exchange(frame.arrivals[&block], {});
    if (arrivals.empty()) return;
    const Predicate when = frame.any_of(arrivals);
    size_t phis = 0;
    for (const llvm::Instruction& instruction : block) {
      ++instructions_;
      origins_.move_to(instruction.getDebugLoc());
      const auto* call = dyn_cast<llvm::CallInst>(&instruction);
      if (llvm::isa<llvm::PHINode>(instruction)) {
        values_.set(instruction, frame.merge(arrivals, phis++, instruction.getType()));
      } else if (instruction.isTerminator()) {
        frame.leave(instruction, when);
      } else if (call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration()) {
        run_call(*call, when);
      } else {
        values_.execute(instruction, when);
      }
    }
  }

  void run_call(const llvm::CallInst& call, Predicate when) {
    if (values_.execute_builtin(call)) return;
    llvm::Function& callee = *call.getCalledFunction();
    if (instructions_ > 2 * max_instructions) throw Refusal("its calls are too many to inline");
    for (const llvm::Argument& argument : callee.args()) {
      values_.bind_argument(argument, values_.of(*call.getArgOperand(argument.getArgNo())), when);
    }
    try {
      values_.set(call, run_function(callee, when));
    } catch (const Unavailable&) {
      if (is_from_library(callee)) throw Unavailable(source_name(callee));
      throw;
    }
  }

  Dataflow& flow_;
  Predicates predicates_;
  StreamValues values_;
  std::map<const llvm::Function*, Outline> outlines_;
  Origins origins_;
  unsigned instructions_ = 0;
};

void refuse_missing_inputs(const Dataflow& flow) {
  const auto check = [&](Bits value, unsigned user_origin) {
    if (value->op != Op::input) return;
    const Input::Kind kind = flow.input_of(value).kind;
    if (kind == Input::Kind::address) flow.refuse("a result depends on the value of a pointer", user_origin);
    if (kind == Input::Kind::atomic_result) {
      flow.refuse("the value that an atomic operation returns is used, but logic keeps only the total",
                  value->origin);
    }
  };
  for (Bits node : reachable_from(flow.outputs())) {
    for (Bits operand : node->operands) check(operand, node->origin);
  }
  for (Bits output : flow.outputs()) check(output, 0);
}

}  // namespace

Dataflow lower_kernel(llvm::Module& module, const KernelInfo& kernel) {
  Dataflow flow(kernel);
  Executor(flow, module.getDataLayout()).run_kernel(*module.getFunction(kernel.name));
  refuse_missing_inputs(flow);
  return flow;
}

}  // namespace tandem::rtl
