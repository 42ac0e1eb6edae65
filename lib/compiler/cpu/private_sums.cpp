#include "compiler/cpu/private_sums.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "binary/sums_abi.hpp"
#include "compiler/analysis/sums.hpp"
#include "compiler/analysis/waits.hpp"
#include "compiler/cpu/vectorize/branches.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// Another thread could then tell that additions are late: after a release, or because it is waited for.
bool synchronises(const Flow& flow) {
  return !find_waits(flow).empty() || any_of(instructions(flow.function()), [](const Instruction& each) {
    if (const auto* update = dyn_cast<AtomicRMWInst>(&each))
      return isReleaseOrStronger(update->getOrdering());
    if (const auto* store = dyn_cast<StoreInst>(&each)) return isReleaseOrStronger(store->getOrdering());
    return isa<FenceInst, AtomicCmpXchgInst>(each);
  });
}

}  // namespace

void define_private_sums(Function& kernel) {
  if (none_of(instructions(kernel), is_blind_addition) || synchronises(Flow(kernel))) return;
  SmallVector<uint8_t> sizes;
  for (const Argument& buffer : kernel.args())
    sizes.push_back(buffer.getType()->isPointerTy() ? bytes_of_sums(kernel, buffer) : 0);
  if (any_of(sizes, identity())) define_bytes(*kernel.getParent(), cpu::sums_symbol, sizes);
}

bool may_be_private_sum(const Instruction& instruction) {
  return is_blind_addition(instruction) && instruction.getModule()->getNamedGlobal(cpu::sums_symbol);
}

void lower_private_sums(Function& function) {
  const SmallVector<Instruction*> additions(
      make_pointer_range(make_filter_range(instructions(function), may_be_private_sum)));
  // Backwards, so that each split of a block moves only what lies before the last one.
  for (Instruction* shared : reverse(additions)) {
    IRBuilder<> builder(shared);
    Value* address = shared->getOperand(AtomicRMWInst::getPointerOperandIndex());
    Value* tag =
        builder.CreateAnd(builder.CreatePtrToInt(address, word_type(builder)), cpu::private_sums_tag);
    Instruction* if_tagged = nullptr;
    Instruction* otherwise = nullptr;
    SplitBlockAndInsertIfThenElse(builder.CreateIsNotNull(tag), shared, &if_tagged, &otherwise,
                                  mostly_true(function.getContext()));
    shared->moveBefore(otherwise->getIterator());
    builder.SetInsertPoint(if_tagged);
    Value* untagged = displaced(builder, address, -int64_t{cpu::private_sums_tag});
    auto* own = cast<AtomicRMWInst>(builder.Insert(shared->clone()));
    own->setOperand(AtomicRMWInst::getPointerOperandIndex(), untagged);
    lowerAtomicRMWInst(own);
  }
}

}  // namespace tandem::compiler
