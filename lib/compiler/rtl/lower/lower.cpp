#include "compiler/rtl/lower/lower.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/lower/values.hpp"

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

// One way into a block, or out of the function. It brings the values of the phis, or the returned value.
struct Arrival {
  Predicate when;
  std::vector<std::optional<Lanes>> values;  // none where undefined
};

struct Frame {
  explicit Frame(const Outline& code) : outline(code) {}

  const Outline& outline;
  llvm::DenseMap<const BasicBlock*, std::vector<Arrival>> arrivals;
  std::vector<Arrival> returns;
};

class Executor {
 public:
  Executor(Dataflow& flow, const llvm::DataLayout& layout)
      : flow_(flow), predicates_(flow.graph()), values_(flow, predicates_, layout) {}

  void run_kernel(llvm::Function& kernel) {
    const llvm::DISubprogram* declaration = kernel.getSubprogram();
    move_to(declaration ? declaration->getFilename() : "<source>", declaration ? declaration->getLine() : 0);
    try {
      const auto& group = flow_.kernel.required_group_size;
      if (group[1] > 1 || group[2] > 1) throw Refusal("its reqd_work_group_size has more than one dimension");
      for (const llvm::Argument& argument : kernel.args()) values_.bind_kernel_argument(argument);
      run_function(kernel, Predicate::always);
      values_.finish();
    } catch (const Refusal& refusal) {
      flow_.refuse(refusal.what(), origin_);
    }
  }

 private:
  Lanes run_function(llvm::Function& function, Predicate when) {
    Outline& outline = outlines_.try_emplace(&function, function).first->second;
    if (std::exchange(outline.is_running, true))
      throw Refusal("'" + source_name(function) + "' is recursive");
    Frame frame(outline);
    frame.arrivals[&function.getEntryBlock()].push_back({when});
    run_steps(frame, nullptr);
    outline.is_running = false;
    return function.getReturnType()->isVoidTy() ? Lanes() : merge(frame.returns, 0, function.getReturnType());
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
    for (Predicate when; (when = any_of(frame.arrivals[loop.getHeader()])) != Predicate::never;
         previous = when) {
      if (when != previous) ++uncertain;
      if (uncertain > max_uncertain_iterations + 1 || instructions_ > max_instructions) {
        move_to(loop.getStartLoc());
        throw Refusal(uncertain > 1 ? "the length of this loop is not a constant, or is too great to unroll"
                                    : "this loop is too long to unroll");
      }
      run_steps(frame, &loop);
    }
  }

  void run_block(Frame& frame, const BasicBlock& block) {
    const std::vector<Arrival> arrivals = std::exchange(frame.arrivals[&block], {});
    if (arrivals.empty()) return;
    const Predicate when = any_of(arrivals);
    size_t phis = 0;
    for (const llvm::Instruction& instruction : block) {
      ++instructions_;
      move_to(instruction.getDebugLoc());
      const auto* call = dyn_cast<llvm::CallInst>(&instruction);
      if (llvm::isa<llvm::PHINode>(instruction)) {
        values_.set(instruction, merge(arrivals, phis++, instruction.getType()));
      } else if (instruction.isTerminator()) {
        leave(frame, instruction, when);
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

  void leave(Frame& frame, const llvm::Instruction& terminator, Predicate when) {
    const auto go = [&](const BasicBlock* to, Bits condition) {
      const Predicate taken = condition ? predicates_.both(when, predicates_.when(condition)) : when;
      if (taken == Predicate::never) return;
      when = predicates_.without(when, taken);
      Arrival arrival{taken};
      for (const llvm::PHINode& phi : to->phis()) {
        arrival.values.push_back(if_defined(phi.getIncomingValueForBlock(terminator.getParent())));
      }
      frame.arrivals[to].push_back(std::move(arrival));
    };
    if (const auto* branch = dyn_cast<llvm::BranchInst>(&terminator)) {
      if (branch->isConditional()) go(branch->getSuccessor(0), values_.of(*branch->getCondition()).front());
      go(branch->getSuccessor(branch->getNumSuccessors() - 1), {});
    } else if (const auto* choice = dyn_cast<llvm::SwitchInst>(&terminator)) {
      const Bits value = values_.of(*choice->getCondition()).front();
      for (const auto& option : choice->cases()) {
        go(option.getCaseSuccessor(), equal(value, like(value, option.getCaseValue()->getValue())));
      }
      go(choice->getDefaultDest(), {});
    } else if (const auto* exit = dyn_cast<llvm::ReturnInst>(&terminator)) {
      frame.returns.push_back({when, {if_defined(exit->getReturnValue())}});
    } else if (!llvm::isa<llvm::UnreachableInst>(terminator)) {
      throw Unavailable("a computed goto");
    }
  }

  std::optional<Lanes> if_defined(const llvm::Value* value) {
    if (!value || llvm::isa<llvm::UndefValue>(value)) return std::nullopt;
    return values_.of(*value);
  }

  Predicate any_of(const std::vector<Arrival>& arrivals) {
    Predicate when = Predicate::never;
    for (const Arrival& arrival : arrivals) when = predicates_.either(when, arrival.when);
    return when;
  }

  Lanes merge(const std::vector<Arrival>& arrivals, size_t value, llvm::Type* type) {
    Lanes lanes = values_.of(*llvm::UndefValue::get(type));
    for (auto [i, lane] : llvm::enumerate(lanes)) {
      llvm::SmallVector<std::pair<Predicate, Bits>> cases;
      for (const Arrival& arrival : arrivals) {
        if (arrival.values[value]) cases.emplace_back(arrival.when, (*arrival.values[value])[i]);
      }
      if (!cases.empty()) lane = predicates_.merge(cases);
    }
    return lanes;
  }

  // Builtins have no lines of their own, and so keep that of their call.
  void move_to(const llvm::DebugLoc& location) {
    if (location && location.getLine() != 0) move_to(location->getFilename(), location.getLine());
  }

  void move_to(llvm::StringRef file, unsigned line) {
    const auto [entry, is_new] = origins_.try_emplace({file, line}, flow_.origins.size());
    if (is_new) flow_.origins.push_back({file.str(), line});
    origin_ = entry->second;
    flow_.graph().set_origin(origin_);
  }

  Dataflow& flow_;
  Predicates predicates_;
  Values values_;
  std::map<const llvm::Function*, Outline> outlines_;
  llvm::DenseMap<std::pair<llvm::StringRef, unsigned>, unsigned> origins_;
  unsigned origin_ = 0;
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
