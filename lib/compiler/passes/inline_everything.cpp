#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <stdexcept>

#include "compiler/passes/defined_behaviour.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// For stored programs that no build has measured. Lowering has added to what it counts.
constexpr size_t max_instructions = 4 * max_kernel_instructions;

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

}  // namespace

void inline_everything(Function& kernel) {
  Module& module = *kernel.getParent();
  DenseMap<const Function*, size_t> sizes;
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    promote_variables(function);
    // As scoped metadata, `restrict` would grow with the square of the number of calls.
    if (&function != &kernel)
      for (Argument& argument : function.args()) argument.removeAttr(Attribute::NoAlias);
    sizes[&function] = function.getInstructionCount();
  }

  SmallVector<CallBase*> pending;
  for (Instruction& instruction : instructions(kernel))
    if (auto* call = dyn_cast<CallBase>(&instruction)) pending.push_back(call);
  size_t total = 0;
  // The last call first: inlining moves the rest of the block, which is then short.
  while (!pending.empty()) {
    CallBase* call = pending.pop_back_val();
    const Function* callee = call->getCalledFunction();
    if (!callee || callee->isDeclaration()) continue;
    total += sizes.lookup(callee);
    if (total > max_instructions)
      throw std::runtime_error("with its calls inlined, the kernel has more than 4 million instructions");
    InlineFunctionInfo inlined;
    if (const InlineResult result = InlineFunction(*call, inlined, false, nullptr, false);
        !result.isSuccess())
      throw std::runtime_error("cannot inline " + callee->getName().str() + ": " + result.getFailureReason());
    pending.append(inlined.InlinedCallSites);
  }

  for (Function& function : module)
    if (&function != &kernel && !function.isDeclaration()) function.deleteBody();
  for (Function& function : make_early_inc_range(module))
    if (&function != &kernel && function.use_empty()) function.eraseFromParent();
}

}  // namespace tandem::compiler
