#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {

void settle_fusion(llvm::Module& module, bool has_fma) {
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

}  // namespace tandem::compiler
