#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "compiler/passes/scalar.hpp"
#include "compiler/program_ir.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

template <typename Access>
void relax(Access& access) {
  if (access.isAtomic()) return;
  const uint64_t bytes = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)->getScalarType());
  access.setAlignment(std::min(access.getAlign(), Align(PowerOf2Ceil(bytes))));
  // No other thread sees these memories.
  const unsigned space = access.getPointerAddressSpace();
  if (space == local_space || space == private_space) access.setVolatile(false);
}

}  // namespace

void drop_private_volatile(Function& function) {
  // Where arithmetic may be reordered, people use it to keep a sum in order.
  const auto reorders = [](const Instruction& each) {
    return isa<FPMathOperator>(each) && each.hasAllowReassoc();
  };
  if (any_of(instructions(function), reorders)) return;
  for (Instruction& instruction : instructions(function)) {
    if (!isa<LoadInst, StoreInst>(instruction) || getLoadStoreAddressSpace(&instruction) != private_space)
      continue;
    if (auto* load = dyn_cast<LoadInst>(&instruction)) load->setVolatile(false);
    if (auto* store = dyn_cast<StoreInst>(&instruction)) store->setVolatile(false);
  }
}

void drop_promises(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (isa<AssumeInst, LifetimeIntrinsic, NoAliasScopeDeclInst>(instruction)) {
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
