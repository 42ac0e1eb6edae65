// No other thread sees private or local memory, so `volatile` there would only keep values out of registers
// and vectors. Two of its uses remain: to keep arithmetic in order, and to wait for another work-item.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/waits.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// Fast math does not look through this.
Value* fenced(IRBuilder<>& builder, Value* value) {
  Type* type = value->getType();
  if (const auto* vector = dyn_cast<FixedVectorType>(type)) {
    Value* result = PoisonValue::get(type);
    for (unsigned index = 0; index < vector->getNumElements(); ++index)
      result = builder.CreateInsertElement(
          result, fenced(builder, builder.CreateExtractElement(value, index)), index);
    return result;
  }
  if (type->isHalfTy())
    return builder.CreateFPTrunc(fenced(builder, builder.CreateFPExt(value, builder.getFloatTy())), type);
  return builder.CreateArithmeticFence(value, type);
}

void fence(Instruction& access) {
  const bool stores = isa<StoreInst>(access);
  IRBuilder<> builder(stores ? &access : access.getNextNode());
  if (stores) {
    auto* bits = dyn_cast<BitCastInst>(access.getOperand(0));
    Value* number = bits && bits->getSrcTy()->isFPOrFPVectorTy() ? bits->getOperand(0) : access.getOperand(0);
    if (number->getType()->isFPOrFPVectorTy())
      access.setOperand(0, builder.CreateBitCast(fenced(builder, number), getLoadStoreType(&access)));
  } else if (access.getType()->isFPOrFPVectorTy()) {
    const SmallVector<Use*> uses(make_pointer_range(access.uses()));
    Value* number = fenced(builder, &access);
    for (Use* use : uses) use->set(number);
  }
}

void drop_volatile(Function& function, AddressSpace space, function_ref<bool(const Instruction&)> stays) {
  SmallVector<Instruction*> accesses;
  bool has_fast_math = false;
  for (Instruction& each : instructions(function)) {
    has_fast_math |= isa<FPMathOperator>(each) && each.getFastMathFlags().any();
    if (isa<LoadInst, StoreInst>(each) && each.isVolatile() && getLoadStoreAddressSpace(&each) == space &&
        !stays(each))
      accesses.push_back(&each);
  }
  for (Instruction* access : accesses) {
    if (auto* load = dyn_cast<LoadInst>(access)) load->setVolatile(false);
    if (auto* store = dyn_cast<StoreInst>(access)) store->setVolatile(false);
    if (has_fast_math) fence(*access);
  }
}

}  // namespace

void drop_private_volatile(Function& function) {
  drop_volatile(function, private_space, [](const Instruction&) { return false; });
}

void split_volatile_vectors(Function& function) {
  for (Instruction& access : make_early_inc_range(instructions(function))) {
    if (!isa<LoadInst, StoreInst>(access) || !access.isVolatile() ||
        getLoadStoreAddressSpace(&access) != local_space)
      continue;
    auto* type = dyn_cast<FixedVectorType>(getLoadStoreType(&access));
    if (!type || type->getScalarSizeInBits() % 8 != 0) continue;
    IRBuilder<> builder(&access);
    const Align align = commonAlignment(getLoadStoreAlignment(&access), type->getScalarSizeInBits() / 8);
    Value* loaded = PoisonValue::get(type);
    for (unsigned index = 0; index < type->getNumElements(); ++index) {
      Value* address =
          builder.CreateConstGEP1_32(type->getElementType(), getLoadStorePointerOperand(&access), index);
      if (isa<StoreInst>(access))
        builder.CreateAlignedStore(builder.CreateExtractElement(access.getOperand(0), index), address, align,
                                   true);
      else
        loaded = builder.CreateInsertElement(
            loaded, builder.CreateAlignedLoad(type->getElementType(), address, align, true), index);
    }
    if (isa<LoadInst>(access)) access.replaceAllUsesWith(loaded);
    access.eraseFromParent();
  }
}

void drop_local_volatile(Function& function) {
  SmallPtrSet<const Instruction*, 4> watching;
  for (const Wait& wait : find_waits(Flow(function))) watching.insert(wait.access);
  drop_volatile(function, local_space, [&](const Instruction& access) { return watching.contains(&access); });
}

}  // namespace tandem::compiler
