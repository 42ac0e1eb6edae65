#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

template <typename Access>
void relax(Access& access) {
  if (access.isAtomic()) return;
  const uint64_t bytes = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)->getScalarType());
  access.setAlignment(std::min(access.getAlign(), Align(PowerOf2Ceil(bytes))));
}

}  // namespace

void drop_hints(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (isa<AssumeInst, NoAliasScopeDeclInst>(instruction)) {
      instruction.eraseFromParent();
      continue;
    }
    if (!instruction.isTerminator()) instruction.dropUnknownNonDebugMetadata();
    if (auto* load = dyn_cast<LoadInst>(&instruction)) relax(*load);
    if (auto* store = dyn_cast<StoreInst>(&instruction)) relax(*store);
    if (auto* call = dyn_cast<MemIntrinsic>(&instruction)) call->setAttributes({});
  }
}

}  // namespace tandem::compiler
