// Sound because a component that is undefined, or that the same place held a moment ago, need not be written.
#include <llvm/ADT/SmallBitVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/program.hpp"
#include "compiler/passes/defined_behaviour.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr unsigned max_distance = 64;

bool is_present_content(const Value* vector, const StoreInst& store) {
  const auto* load = dyn_cast<LoadInst>(vector);
  if (!load || load->getPointerOperand() != store.getPointerOperand()) return false;
  const Instruction* between = store.getPrevNode();
  for (unsigned distance = 0; between && between != load; between = between->getPrevNode())
    if (between->mayWriteToMemory() || ++distance > max_distance) return false;
  return between == load;
}

bool changes(const StoreInst& store, int component) {
  const Value* vector = store.getValueOperand();
  for (int at = component; at >= 0;) {
    if (const auto* insert = dyn_cast<InsertElementInst>(vector)) {
      const auto* index = dyn_cast<ConstantInt>(insert->getOperand(2));
      if (!index || index->equalsInt(at)) return true;
      vector = insert->getOperand(0);
    } else if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(vector)) {
      const int count = cast<FixedVectorType>(shuffle->getOperand(0)->getType())->getNumElements();
      at = shuffle->getMaskValue(at);
      vector = shuffle->getOperand(at >= count ? 1 : 0);
      if (at >= count) at -= count;
    } else if (const auto* constant = dyn_cast<Constant>(vector)) {
      return !isa_and_nonnull<UndefValue>(constant->getAggregateElement(at));
    } else {
      return at != component || !is_present_content(vector, store);
    }
  }
  return false;
}

void narrow(StoreInst& store, FixedVectorType& type) {
  IRBuilder<> builder(&store);
  const uint64_t bytes = type.getScalarSizeInBits() / 8;
  const auto write = [&](Value* component, Value* index, uint64_t offset_divisor) {
    builder.CreateAlignedStore(component,
                               builder.CreateGEP(type.getElementType(), store.getPointerOperand(), index),
                               commonAlignment(store.getAlign(), offset_divisor), store.isVolatile());
  };
  Value* vector = store.getValueOperand();
  if (auto* insert = dyn_cast<InsertElementInst>(vector);
      insert && !isa<Constant>(insert->getOperand(2)) && is_present_content(insert->getOperand(0), store)) {
    Type* word = store.getDataLayout().getIndexType(store.getPointerOperandType());
    write(insert->getOperand(1), builder.CreateZExtOrTrunc(insert->getOperand(2), word), bytes);
  } else {
    SmallBitVector changed(type.getNumElements());
    for (unsigned component = 0; component < changed.size(); ++component)
      changed[component] = changes(store, component);
    if (changed.all()) return;
    for (const unsigned component : changed.set_bits())
      write(builder.CreateExtractElement(vector, component), builder.getInt32(component), component * bytes);
  }
  store.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(vector);
}

}  // namespace

void narrow_vector_stores(Function& function) {
  SmallVector<StoreInst*> stores;
  for (Instruction& instruction : instructions(function))
    if (auto* store = dyn_cast<StoreInst>(&instruction);
        store && store->getPointerAddressSpace() != private_space)
      stores.push_back(store);
  for (StoreInst* store : stores) {
    auto* type = dyn_cast<FixedVectorType>(store->getValueOperand()->getType());
    if (type && is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits())) narrow(*store, *type);
  }
}

}  // namespace tandem::compiler
