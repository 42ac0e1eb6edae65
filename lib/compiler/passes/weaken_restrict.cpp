// LLVM takes `noalias` to mean that no call touches the memory, and would move accesses across a barrier.
#include <llvm/IR/Module.h>

#include "compiler/passes/legalise.hpp"
#include "compiler/program_ir.hpp"

namespace tandem::compiler {

void weaken_restrict(llvm::Module& module) {
  if (!module.getFunction("__tandem_barrier")) return;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    for (llvm::Argument& argument : function.args()) {
      if (argument.hasNoAliasAttr() && argument.getType()->getPointerAddressSpace() != private_space) {
        argument.removeAttr(llvm::Attribute::NoAlias);
      }
    }
  }
}

}  // namespace tandem::compiler
