#include "compiler/passes/private_memory.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/KnownBits.h>

#include "binary/cpu_abi.hpp"
#include "compiler/vectorize/address.hpp"
#include "compiler/vectorize/primitives.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// An interleaved array is indexed in 32 bits, over all slots of the largest group.
constexpr uint64_t max_interleaved_bytes = cpu::compact_limit / (2 * cpu::max_group_size);

// For reads just outside an array whose values go unused. Interleaved, they are a whole row of slots away.
constexpr uint64_t margin_bytes = 32;

Value* slot(IRBuilderBase& builder) { return call_primitive(builder, Primitive::slot, builder.getInt32Ty()); }

Value* slot_count(IRBuilderBase& builder) {
  return call_primitive(builder, Primitive::slot_count, builder.getInt32Ty());
}

Value* array_offset(IRBuilderBase& builder, uint64_t start) {
  Type* word = word_type(builder);
  return builder.CreateMul(builder.CreateZExt(slot_count(builder), word), ConstantInt::get(word, start));
}

Value* arena(IRBuilderBase& builder) { return call_primitive(builder, Primitive::arena, builder.getPtrTy()); }

// Programs cast pointers to bytes into pointers to words anywhere, so what an access claims is no proof.
bool is_aligned(const Address& address, uint64_t bytes, const DataLayout& layout) {
  if (!isPowerOf2_64(bytes) || address.constant % static_cast<int64_t>(bytes) != 0) return false;
  return !address.index ||
         countr_zero(address.scale) + computeKnownBits(address.index, layout).countMinTrailingZeros() >= Log2_64(bytes);
}

// False if the variable is used in any way but aligned loads and stores at narrowed addresses.
bool collect_accesses(Value& pointer, AllocaInst& variable, SmallVectorImpl<Use*>& accesses) {
  const DataLayout& layout = variable.getDataLayout();
  return all_of(pointer.uses(), [&](Use& use) {
    User* user = use.getUser();
    if (isa<GetElementPtrInst>(user)) return collect_accesses(*user, variable, accesses);
    if (!isa<LoadInst>(user) && !(isa<StoreInst>(user) && use.getOperandNo() == 1)) return false;
    accesses.push_back(&use);
    const Address address = decompose(&pointer, layout);
    const uint64_t bytes = layout.getTypeStoreSize(getLoadStoreType(user));
    return address.root == &variable && getLoadStoreAlignment(user).value() == bytes && is_aligned(address, bytes, layout);
  });
}

// Granule g of all work-items lies together, so lanes that use the same index touch consecutive memory.
Value* interleaved_address(IRBuilder<>& builder, const Address& address, uint64_t start, uint64_t size,
                           uint64_t granule) {
  const auto constant = static_cast<uint64_t>(address.constant);
  if (constant < size && (!address.index || address.scale % granule == 0)) {
    Value* index = slot(builder);
    if (address.index) {
      Value* granules = builder.CreateMul(address.index, builder.getInt32(address.scale / granule));
      index = builder.CreateAdd(builder.CreateMul(granules, slot_count(builder)), index);
    }
    Value* array =
        builder.CreatePtrAdd(arena(builder), array_offset(builder, start + alignDown(constant, granule)));
    return displaced(builder, indexed(builder, array, index, granule), constant % granule);
  }
  Value* byte = builder.getInt32(constant);
  if (address.index)
    byte = builder.CreateAdd(builder.CreateMul(address.index, builder.getInt32(address.scale)), byte);
  Value* index = builder.CreateMul(builder.CreateAnd(byte, builder.getInt32(-granule)), slot_count(builder));
  index = builder.CreateAdd(index, builder.CreateAnd(byte, granule - 1));
  index = builder.CreateAdd(index, builder.CreateMul(slot(builder), builder.getInt32(granule)));
  return indexed(builder, builder.CreatePtrAdd(arena(builder), array_offset(builder, start)), index, 1);
}

void place(AllocaInst& variable, ItemMemory& memory) {
  const DataLayout& layout = variable.getDataLayout();
  const uint64_t size =
      alignTo(std::max<uint64_t>(*variable.getAllocationSize(layout), 1), variable.getAlign());
  SmallVector<Use*> accesses;
  if (size <= max_interleaved_bytes && collect_accesses(variable, variable, accesses)) {
    Align granule;
    for (const Use* access : accesses) granule = std::max(granule, getLoadStoreAlignment(access->getUser()));
    const uint64_t start = memory.reserve(size, granule);
    for (Use* access : accesses) {
      IRBuilder<> builder(cast<Instruction>(access->getUser()));
      access->set(interleaved_address(builder, decompose(*access, layout), start, size, granule.value()));
    }
    variable.replaceAllUsesWith(PoisonValue::get(variable.getType()));
  } else {
    IRBuilder<> builder(&variable);
    variable.replaceAllUsesWith(
        slot_address(builder, memory.reserve(size, variable.getAlign()), size, variable.getAlign()));
  }
  variable.eraseFromParent();
}

}  // namespace

uint64_t ItemMemory::reserve(uint64_t element_bytes, Align align) {
  // With slots in multiples of 16, each array then starts on a cache line.
  align = std::max(align, Align(4));
  const uint64_t start = alignTo(bytes_, align);
  bytes_ = start + alignTo(element_bytes, align) + (align > cpu::memory_alignment ? align.value() : 0);
  return start;
}

Value* slot_address(IRBuilderBase& builder, uint64_t start, uint64_t element_bytes, Align align) {
  Value* array = builder.CreatePtrAdd(arena(builder), array_offset(builder, start));
  return indexed(builder, aligned_up(builder, array, align), slot(builder), element_bytes);
}

Value* aligned_up(IRBuilderBase& builder, Value* start, Align align) {
  if (align <= cpu::memory_alignment) return start;
  Value* address = builder.CreatePtrToInt(start, word_type(builder));
  return builder.CreatePtrAdd(start, builder.CreateAnd(builder.CreateNeg(address), align.value() - 1));
}

void place_private_memory(Function& function, ItemMemory& memory) {
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : instructions(function))
    if (auto* variable = dyn_cast<AllocaInst>(&instruction);
        variable && isa<ConstantInt>(variable->getArraySize()))
      variables.push_back(variable);
  if (variables.empty()) return;
  memory.reserve(margin_bytes, Align());
  for (AllocaInst* variable : variables) place(*variable, memory);
  memory.reserve(margin_bytes, Align());
}

}  // namespace tandem::compiler
