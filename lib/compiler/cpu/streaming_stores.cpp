#include "compiler/cpu/streaming_stores.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/address.hpp"
#include "compiler/ir/calls.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// A core has about ten buffers in which it collects the parts of a line.
constexpr size_t max_streams = 4;

}  // namespace

void mark_streaming_stores(Function& kernel, const cpu::Variant& variant) {
  const auto is_plain = [](const Instruction& each) {
    return !each.isAtomic() && !each.isVolatile() && !callee_of(&each);
  };
  if (variant.known_words.empty() || !kernel.getParent()->getTargetTriple().isX86() ||
      !all_of(instructions(kernel), is_plain))
    return;
  SmallVector<Instruction*> stores;
  SmallPtrSet<const Value*, 4> streams;
  for (const Argument& buffer : kernel.args()) {
    if (!variant.knows(cpu::huge_argument(buffer.getArgNo()))) continue;
    SmallVector<Instruction*> accesses;
    for (Instruction& each : instructions(kernel))
      if (isa<LoadInst, StoreInst>(each) && !are_distinct_objects(getLoadStorePointerOperand(&each), &buffer))
        accesses.push_back(&each);
    if (!all_of(accesses, IsaPred<StoreInst>)) continue;
    append_range(stores, accesses);
    for (Instruction* each : accesses)
      streams.insert(decompose(getLoadStorePointerOperand(each), kernel.getDataLayout()).base);
  }
  if (streams.size() > max_streams) return;
  MDNode* mark =
      MDNode::get(kernel.getContext(), ConstantAsMetadata::get(IRBuilder<>(kernel.getContext()).getInt32(1)));
  for (Instruction* each : stores) each->setMetadata(LLVMContext::MD_nontemporal, mark);
}

void drop_streaming(Function& function) {
  constexpr uint64_t least_bytes = 16;
  for (Instruction& each : instructions(function))
    if (isa<StoreInst>(each) && getLoadStoreAlignment(&each) < least_bytes)
      each.setMetadata(LLVMContext::MD_nontemporal, nullptr);
}

}  // namespace tandem::compiler
