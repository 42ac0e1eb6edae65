// Addresses, loads, stores and copies. Aggregates move as bytes, which is how Clang moves them.
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

#include <bit>

#include "compiler/ir/program.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using llvm::Value;

const Type& pointee_of(const Operation& operation, size_t index) {
  return operation.reader.pointee(*operation.operand(index).type);
}

Value* access_chain(Operation& operation, bool steps_first, bool is_in_bounds) {
  Builder& builder = operation.builder;
  llvm::Type* size_type = operation.reader.size_type;
  const Type& base = pointee_of(operation, 0);
  operation.made.is_unaligned = operation.operand(0).is_unaligned;
  llvm::SmallVector<Value*> indices{steps_first ? operation.resized(1, size_type, true)
                                                : llvm::ConstantInt::get(size_type, 0)};
  const Type* type = &base;
  for (size_t index = steps_first ? 2 : 1; index < operation.count(); ++index) {
    if (type->element) {
      indices.push_back(operation.resized(index, size_type, true));
      type = type->element;
      continue;
    }
    const Type::Member member = type->part(operation.constant(index));
    indices.push_back(builder.getInt32(member.field));
    operation.made.is_unaligned |= type->is_packed;
    type = member.type;
  }
  return builder.CreateGEP(base.memory_type(), operation.value(0), indices, "",
                           is_in_bounds ? llvm::GEPNoWrapFlags::inBounds() : llvm::GEPNoWrapFlags::none());
}

Value* as_result(const Operation& operation, Value* number) {
  require(operation.result().is(spv::OpTypeInt), "the result is not an integer");
  return operation.builder.CreateSExtOrTrunc(number, operation.result_type());
}

Value* pointee_size(const Operation& operation) {
  const Type& type = pointee_of(operation, 0);
  require(type.size != 0, "what the pointer points to has no size");
  return llvm::ConstantInt::get(operation.reader.size_type, type.size);
}

Value* difference(const Operation& operation) {
  Builder& builder = operation.builder;
  llvm::Type* size_type = operation.reader.size_type;
  Value* bytes = builder.CreateSub(builder.CreatePtrToInt(operation.pointer(0), size_type),
                                   builder.CreatePtrToInt(operation.pointer(1), size_type));
  return as_result(operation, builder.CreateSDiv(bytes, pointee_size(operation)));
}

struct Access {
  Value* pointer;
  llvm::Align alignment;
  bool is_volatile;
  size_t next_operand;  // after its memory operands
};

Access access_of(const Operation& operation, size_t pointer, size_t memory_operands) {
  const uint32_t mask = memory_operands < operation.count() ? operation.word(memory_operands) : 0;
  const uint32_t without_operand = spv::MemoryAccessVolatileMask | spv::MemoryAccessNontemporalMask |
                                   spv::MemoryAccessNonPrivatePointerMask;
  Access access{
      operation.pointer(pointer),
      operation.operand(pointer).is_unaligned ? llvm::Align() : pointee_of(operation, pointer).alignment,
      (mask & spv::MemoryAccessVolatileMask) != 0,
      memory_operands + 1 + std::popcount(mask & ~without_operand)};
  if (mask & spv::MemoryAccessAlignedMask) {
    const uint32_t bytes = operation.word(memory_operands + 1);
    access.alignment = llvm::commonAlignment(llvm::Align(128), bytes ? bytes : 1);
  }
  return access;
}

Value* load(const Operation& operation) {
  Builder& builder = operation.builder;
  const Type& type = operation.result();
  const Access from = access_of(operation, 0, 1);
  if (!type.is_aggregate()) {
    return from_memory(
        builder,
        builder.CreateAlignedLoad(type.memory_type(), from.pointer, from.alignment, from.is_volatile), type);
  }
  // Whatever takes a part of the value or stores it reads this copy, so the load of the whole mostly goes.
  Value* copy = operation.reader.allocate(type.value_type(), type.alignment);
  builder.CreateMemCpy(copy, type.alignment, from.pointer, from.alignment, type.size, from.is_volatile);
  return builder.CreateAlignedLoad(type.value_type(), copy, type.alignment);
}

// A place that holds the aggregate, and its alignment.
std::pair<Value*, llvm::Align> place_of(Reader& reader, Value* value, const Type& type) {
  if (auto* copy = llvm::dyn_cast<llvm::LoadInst>(value))
    return {copy->getPointerOperand(), copy->getAlign()};
  if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) {
    auto* table = new llvm::GlobalVariable(reader.module, type.in_memory, true,
                                           llvm::GlobalValue::PrivateLinkage, constant, ".table", nullptr,
                                           llvm::GlobalValue::NotThreadLocal, compiler::constant_space);
    table->setAlignment(type.alignment);
    return {table, type.alignment};
  }
  Value* slot = reader.allocate(type.in_memory, type.alignment);
  reader.builder.CreateAlignedStore(value, slot, type.alignment);
  return {slot, type.alignment};
}

bool are_apart(const Value* first, const Value* second) {
  const unsigned first_space = first->getType()->getPointerAddressSpace();
  const unsigned second_space = second->getType()->getPointerAddressSpace();
  if (first_space != second_space) return std::max(first_space, second_space) != compiler::generic_space;
  first = llvm::getUnderlyingObject(first);
  second = llvm::getUnderlyingObject(second);
  return first != second && llvm::isIdentifiedObject(first) && llvm::isIdentifiedObject(second);
}

// LLVM's back end for SPIR-V writes memmove as such a copy too.
Value* copy(const Operation& operation, Value* size, size_t memory_operands) {
  const Access to = access_of(operation, 0, memory_operands);
  const Access from =
      access_of(operation, 1, to.next_operand < operation.count() ? to.next_operand : memory_operands);
  return operation.builder.CreateMemTransferInst(
      are_apart(to.pointer, from.pointer) ? llvm::Intrinsic::memcpy : llvm::Intrinsic::memmove, to.pointer,
      to.alignment, from.pointer, from.alignment, size, to.is_volatile || from.is_volatile);
}

}  // namespace

void store(Reader& reader, Value* value, const Type& type, Value* pointer, llvm::Align alignment,
           bool is_volatile) {
  Builder& builder = reader.builder;
  value = to_memory(builder, value, type);
  if (!type.is_aggregate()) {
    builder.CreateAlignedStore(value, pointer, alignment, is_volatile);
  } else if (llvm::isa<llvm::ConstantAggregateZero, llvm::UndefValue>(value)) {
    builder.CreateMemSet(pointer, builder.getInt8(0), type.size, alignment, is_volatile);
  } else {
    const auto [place, place_alignment] = place_of(reader, value, type);
    builder.CreateMemCpy(pointer, alignment, place, place_alignment, type.size, is_volatile);
  }
}

Value* address(Operation& operation) {
  switch (operation.code()) {
    case spv::OpAccessChain: return access_chain(operation, false, false);
    case spv::OpInBoundsAccessChain: return access_chain(operation, false, true);
    case spv::OpPtrAccessChain: return access_chain(operation, true, false);
    case spv::OpInBoundsPtrAccessChain: return access_chain(operation, true, true);
    case spv::OpPtrDiff: return difference(operation);
    case spv::OpSizeOf: return as_result(operation, pointee_size(operation));
    default: return nullptr;
  }
}

Value* memory_access(Operation& operation) {
  switch (operation.code()) {
    case spv::OpLoad: return load(operation);
    case spv::OpStore: {
      const Access to = access_of(operation, 0, 2);
      store(operation.reader, operation.value(1), *operation.operand(1).type, to.pointer, to.alignment,
            to.is_volatile);
      return operation.nothing();
    }
    case spv::OpCopyMemory: return copy(operation, pointee_size(operation), 2);
    case spv::OpCopyMemorySized: return copy(operation, operation.resized(2, operation.reader.size_type), 3);
    case spv::OpLifetimeStart:
    case spv::OpLifetimeStop: return operation.nothing();
    default: return nullptr;
  }
}

}  // namespace tandem::spirv
