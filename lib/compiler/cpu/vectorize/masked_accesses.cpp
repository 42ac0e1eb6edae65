#include "compiler/cpu/vectorize/masked_accesses.hpp"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/cpu/vectorize/branches.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

constexpr unsigned max_lanes_with_idle_ones = 8;
constexpr uint64_t least_page_bytes = 4096;

struct Access {
  IntrinsicInst* call;
  bool stores;
  Value* address;  // of the first lane, or one for each
  Value* mask;
  Value* data;  // what is stored, or what an inactive lane loads
  Align align;

  FixedVectorType* type() const { return cast<FixedVectorType>(data->getType()); }
  Type* element() const { return type()->getElementType(); }
  Type* pointer() const { return address->getType()->getScalarType(); }
  unsigned lanes() const { return type()->getNumElements(); }
  bool is_consecutive() const { return !address->getType()->isVectorTy(); }
};

std::optional<Access> masked_access(Instruction& instruction) {
  auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call) return std::nullopt;
  const bool stores =
      is_contained({Intrinsic::masked_store, Intrinsic::masked_scatter}, call->getIntrinsicID());
  if (!stores && !is_contained({Intrinsic::masked_load, Intrinsic::masked_gather}, call->getIntrinsicID()))
    return std::nullopt;
  const unsigned address = stores ? 1 : 0;
  Value* data = call->getArgOperand(stores ? 0 : 2);
  const uint64_t element_bytes = call->getDataLayout().getTypeStoreSize(data->getType()->getScalarType());
  return Access{.call = call,
                .stores = stores,
                .address = call->getArgOperand(address),
                .mask = call->getArgOperand(address + 1),
                .data = data,
                .align = commonAlignment(call->getParamAlign(address).valueOrOne(), element_bytes)};
}

bool is_native(const Access& access, const TargetTransformInfo& target, const VectorUnit& unit) {
  FixedVectorType* type = access.type();
  if (access.is_consecutive()) {
    const unsigned space = access.address->getType()->getPointerAddressSpace();
    return access.stores ? target.isLegalMaskedStore(type, access.align, space)
                         : target.isLegalMaskedLoad(type, access.align, space);
  }
  if (access.stores)
    return target.isLegalMaskedScatter(type, access.align) &&
           !target.forceScalarizeMaskedScatter(type, access.align);
  return unit.gathers && target.isLegalMaskedGather(type, access.align) &&
         !target.forceScalarizeMaskedGather(type, access.align);
}

// LLVM's x86 back end does the same, but forgets a truncation that it has folded into the store.
void store_only_lane(const Access& access) {
  SmallVector<unsigned, 2> active;
  for (unsigned lane = 0; lane < access.lanes(); ++lane)
    if (cast<Constant>(access.mask)->getAggregateElement(lane)->isOneValue()) active.push_back(lane);
  if (active.size() != 1) return;
  IRBuilder<> builder(access.call);
  builder.CreateAlignedStore(builder.CreateExtractElement(access.data, active.front()),
                             builder.CreateConstGEP1_32(access.element(), access.address, active.front()),
                             access.align);
  access.call->eraseFromParent();
}

class Expander {
 public:
  explicit Expander(Function& function) : function_(function), builder_(function.getContext()) {}

  void expand(const Access& access) {
    builder_.SetInsertPoint(access.call);
    // Consecutive lanes get here only if some are off, and then often all are.
    const bool unrolls = !access.is_consecutive() && access.lanes() <= max_lanes_with_idle_ones;
    Value* loaded = is_full(access.mask)                        ? lane_by_lane(access)
                    : unrolls                                   ? on_every_lane(access)
                    : access.is_consecutive() && !access.stores ? within_page(access)
                                                                : on_active_lanes(access);
    if (!access.stores) access.call->replaceAllUsesWith(loaded);
    access.call->eraseFromParent();
  }

 private:
  enum class Use : uint8_t { data, addresses };

  // No expansion leaves anything in a slot, so all share them.
  AllocaInst* slot(Type* type, Use use) {
    AllocaInst*& found = slots_[{type, use}];
    BasicBlock& entry = function_.getEntryBlock();
    if (!found) found = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
    return found;
  }

  // An inactive lane goes to the stack instead.
  Value* on_every_lane(const Access& access) {
    Value* harmless = builder_.CreateAddrSpaceCast(slot(access.element(), Use::data), access.pointer());
    Value* addresses = builder_.CreateSelect(access.mask, access.address,
                                             builder_.CreateVectorSplat(access.lanes(), harmless));
    Access unmasked = access;
    unmasked.address = addresses;
    Value* loaded = lane_by_lane(unmasked);
    return access.stores ? nullptr : builder_.CreateSelect(access.mask, loaded, access.data);
  }

  // A load is cheaper than taking a lane out of a register. Were it not volatile, LLVM would do that instead.
  auto lanes_of(Value* vector, Use use) {
    AllocaInst* lanes = slot(vector->getType(), use);
    builder_.CreateStore(vector, lanes);
    return [this, lanes, element = vector->getType()->getScalarType()](unsigned lane) {
      return builder_.CreateLoad(element, builder_.CreateConstGEP1_32(element, lanes, lane), true);
    };
  }

  Value* lane_by_lane(const Access& access) {
    // Indices from a common base take half the room of addresses, and the processor scales them for free.
    auto* step = dyn_cast<GetElementPtrInst>(access.address);
    const bool has_base = step && step->getNumIndices() == 1 && step->getPointerOperandType()->isPointerTy();
    Value* keys = has_base ? step->getOperand(1) : access.address;
    if (has_base) match(keys, m_SExt(m_Value(keys)));
    const auto key_of = lanes_of(keys, Use::addresses);
    const auto address_of = [&](unsigned lane) -> Value* {
      return has_base
                 ? builder_.CreateGEP(step->getSourceElementType(), step->getPointerOperand(), key_of(lane))
                 : key_of(lane);
    };
    Value* loaded = PoisonValue::get(access.type());
    for (unsigned lane = 0; lane < access.lanes(); ++lane) {
      Value* address = address_of(lane);
      if (access.stores)
        builder_.CreateAlignedStore(builder_.CreateExtractElement(access.data, lane), address, access.align);
      else
        loaded = builder_.CreateInsertElement(
            loaded, builder_.CreateAlignedLoad(access.element(), address, access.align), lane);
    }
    return loaded;
  }

  // If one lane may read, all may that lie in the same page.
  Value* within_page(const Access& access) {
    const DataLayout& layout = function_.getDataLayout();
    Value* place = builder_.CreateAnd(builder_.CreatePtrToInt(builder_.CreateFreeze(access.address),
                                                              layout.getIntPtrType(access.pointer())),
                                      least_page_bytes - 1);
    Value* fits = builder_.CreateICmpULE(
        place, ConstantInt::get(place->getType(), least_page_bytes - layout.getTypeStoreSize(access.type())));
    Instruction* whole = nullptr;
    Instruction* by_lane = nullptr;
    SplitBlockAndInsertIfThenElse(builder_.CreateAnd(fits, builder_.CreateOrReduce(access.mask)), access.call,
                                  &whole, &by_lane, mostly_true(builder_.getContext()));
    builder_.SetInsertPoint(access.call);
    PHINode* result = builder_.CreatePHI(access.type(), 2);
    builder_.SetInsertPoint(whole);
    result->addIncoming(
        builder_.CreateSelect(access.mask,
                              builder_.CreateAlignedLoad(access.type(), access.address, access.align),
                              access.data),
        whole->getParent());
    builder_.SetInsertPoint(by_lane);
    Value* loaded = on_active_lanes(access);
    result->addIncoming(loaded, by_lane->getParent());
    return result;
  }

  Value* on_active_lanes(const Access& access) {
    Value* data = slot(access.type(), Use::data);
    builder_.CreateStore(access.data, data);
    Value* addresses = access.is_consecutive() ? nullptr : slot(access.address->getType(), Use::addresses);
    if (addresses) builder_.CreateStore(access.address, addresses);

    Instruction* next = &*builder_.GetInsertPoint();
    BasicBlock* before = next->getParent();
    BasicBlock* rest = before->splitBasicBlock(next);
    before->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(before);
    for_each_active_lane(builder_, access.mask, [&](Value* lane) {
      Type* pointer = access.pointer();
      Value* to = builder_.CreateGEP(access.element(), data, lane);
      Value* from = addresses ? builder_.CreateLoad(pointer, builder_.CreateGEP(pointer, addresses, lane))
                              : builder_.CreateGEP(access.element(), access.address, lane);
      if (access.stores) std::swap(from, to);
      builder_.CreateAlignedStore(builder_.CreateAlignedLoad(access.element(), from, access.align), to,
                                  access.align);
    });
    builder_.CreateBr(rest);
    builder_.SetInsertPoint(next);
    return access.stores ? nullptr : builder_.CreateLoad(access.type(), data);
  }

  Function& function_;
  IRBuilder<> builder_;
  DenseMap<std::pair<Type*, Use>, AllocaInst*> slots_;
};

}  // namespace

void expand_masked_accesses(Function& function, const Machine& machine) {
  const TargetTransformInfo target = machine.get()->getTargetTransformInfo(function);
  SmallVector<Instruction*> found;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const std::optional<Access> access = masked_access(instruction);
    if (!access) continue;
    if (!isa<Constant>(access->mask) || (is_full(access->mask) && !access->is_consecutive())) {
      if (!is_native(*access, target, machine.unit())) found.push_back(&instruction);
    } else if (access->stores && access->is_consecutive()) {
      store_only_lane(*access);
    }
  }
  // Backwards, so that each split of a block moves only what lies before the last one.
  Expander expander(function);
  for (Instruction* instruction : reverse(found))
    if (const std::optional<Access> access = masked_access(*instruction)) expander.expand(*access);
}

}  // namespace tandem::compiler
