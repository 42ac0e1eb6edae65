#include "compiler/cpu/histograms.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "binary/cpu_abi.hpp"
#include "compiler/analysis/address.hpp"
#include "compiler/analysis/shapes.hpp"
#include "compiler/analysis/waits.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

using cpu::WorkGroup;

constexpr int64_t entry_bytes = 4;

bool is_blind_addition(Instruction& instruction, const Argument& buffer) {
  auto* atomic = dyn_cast<AtomicRMWInst>(&instruction);
  if (!atomic || !atomic->use_empty() || atomic->getOrdering() != AtomicOrdering::Monotonic) return false;
  const Address address = decompose(atomic->getPointerOperand(), atomic->getDataLayout());
  return atomic->getOperation() == AtomicRMWInst::Add && atomic->getType()->isIntegerTy(8 * entry_bytes) &&
         address.root == &buffer && address.constant % entry_bytes == 0 &&
         (address.terms.empty() || (address.index() && address.scale() % entry_bytes == 0));
}

// Empty if the kernel may do anything else with the buffer.
SmallVector<AtomicRMWInst*> blind_additions(Function& kernel, const Argument& buffer) {
  SmallVector<AtomicRMWInst*> additions;
  for (Instruction& instruction : instructions(kernel)) {
    if (!instruction.mayReadOrWriteMemory()) continue;
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    if (const auto* atomic = dyn_cast<AtomicRMWInst>(&instruction)) pointer = atomic->getPointerOperand();
    if (is_blind_addition(instruction, buffer))
      additions.push_back(cast<AtomicRMWInst>(&instruction));
    else if (!pointer || !are_distinct_objects(pointer, &buffer))
      return {};
  }
  return additions;
}

// Another thread could then tell that additions are late: after a release, or because it is waited for.
bool synchronises(const Flow& flow) {
  return !find_waits(flow).empty() || any_of(instructions(flow.function()), [](const Instruction& each) {
    if (const auto* update = dyn_cast<AtomicRMWInst>(&each))
      return isReleaseOrStronger(update->getOrdering());
    if (const auto* store = dyn_cast<StoreInst>(&each)) return isReleaseOrStronger(store->getOrdering());
    return isa<FenceInst, AtomicCmpXchgInst>(each);
  });
}

// No more than there are items, so that a small call does not pay for a large table.
Value* entries_in_use(IRBuilder<>& builder, function_ref<Value*(unsigned dimension)> size) {
  Value* items = builder.CreateMul(builder.CreateMul(size(0), size(1)), size(2));
  Value* limit = ConstantInt::get(items->getType(), histogram_entries);
  return builder.CreateTrunc(builder.CreateBinaryIntrinsic(Intrinsic::umin, items, limit),
                             builder.getInt32Ty());
}

void divert(AtomicRMWInst& addition) {
  IRBuilder<> builder(&addition);
  const Address address = decompose(addition.getPointerOperand(), addition.getDataLayout());
  Value* entry = builder.getInt32(address.constant / entry_bytes);
  if (address.index())
    entry = builder.CreateAdd(
        builder.CreateMul(address.index(), builder.getInt32(address.scale() / entry_bytes)), entry);
  Value* limit =
      entries_in_use(builder, [&](unsigned d) { return group_word(builder, offsetof(WorkGroup, size), d); });
  // What lies beyond the table goes to a spare entry, and to the buffer as before.
  Value* table = call_primitive(builder, Primitive::local_memory, builder.getPtrTy(local_space));
  builder.CreateAtomicRMW(
      AtomicRMWInst::Add,
      indexed(builder, table, builder.CreateBinaryIntrinsic(Intrinsic::umin, entry, limit), entry_bytes),
      addition.getValOperand(), Align(entry_bytes), AtomicOrdering::Monotonic);
  Instruction* beyond = SplitBlockAndInsertIfThen(builder.CreateICmpUGE(entry, limit), &addition, false);
  addition.moveBefore(beyond->getIterator());
}

}  // namespace

std::optional<unsigned> divert_additions(Function& kernel) {
  for (const Argument& buffer : kernel.args()) {
    if (!buffer.getType()->isPointerTy()) continue;
    const SmallVector<AtomicRMWInst*> additions = blind_additions(kernel, buffer);
    if (additions.empty()) continue;
    const Flow flow(kernel);
    if (synchronises(flow)) break;
    // Additions to one address are combined in registers already.
    const Shapes shapes = Shapes::of_group(flow);
    if (all_of(additions,
               [&](AtomicRMWInst* each) { return shapes[each->getPointerOperand()].is_uniform(); }))
      continue;
    for (AtomicRMWInst* addition : additions) divert(*addition);
    return buffer.getArgNo();
  }
  return std::nullopt;
}

void merge_additions(Function& items, const KernelInfo& kernel, unsigned argument) {
  IRBuilder<> builder(items.getEntryBlock().getTerminator());
  Type* word = word_type(builder);
  Type* entry = builder.getInt32Ty();
  Value* group = items.getArg(1);
  Value* table = load_group_field(builder, group, builder.getPtrTy(), offsetof(WorkGroup, local_memory));
  Value* limit = entries_in_use(builder, [&](unsigned d) {
    return load_group_field(builder, group, word, offsetof(WorkGroup, size), d);
  });
  Value* buffer = builder.CreateLoad(
      builder.getPtrTy(),
      displaced(builder, items.getArg(0), cpu::argument_offsets(kernel.arguments)[argument]));
  builder.CreateMemSet(table, builder.getInt8(0), builder.CreateMul(limit, builder.getInt32(entry_bytes)),
                       Align(entry_bytes));

  SmallVector<Instruction*> ends;
  for (BasicBlock& block : items)
    if (isa<ReturnInst>(block.getTerminator())) ends.push_back(block.getTerminator());
  for (Instruction* end : ends) {
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(limit, end->getIterator());
    builder.SetInsertPoint(body);
    Value* sum = builder.CreateLoad(entry, builder.CreateGEP(entry, table, index));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNotNull(sum), body, false));
    builder.CreateAtomicRMW(AtomicRMWInst::Add, builder.CreateGEP(entry, buffer, index), sum,
                            Align(entry_bytes), AtomicOrdering::Monotonic);
  }
}

}  // namespace tandem::compiler
