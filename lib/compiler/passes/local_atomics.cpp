#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/ir/program.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {

void lower_local_atomics(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      if (update->getPointerAddressSpace() == local_space) lowerAtomicRMWInst(update);
    } else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      if (exchange->getPointerAddressSpace() == local_space) lowerAtomicCmpXchgInst(exchange);
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      if (store->getPointerAddressSpace() == local_space) store->setAtomic(AtomicOrdering::NotAtomic);
    }
  }
}

}  // namespace tandem::compiler
