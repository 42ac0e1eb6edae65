// Vectors, arrays and structs as values.
#include <llvm/Analysis/VectorUtils.h>

#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using llvm::Value;

// LLVM spells such an array out, part by part. Larger ones can still be loaded, stored and read from.
constexpr uint64_t max_changed_parts = 1 << 16;
constexpr uint64_t max_constant_bytes = uint64_t{256} << 20;

Value* extract(Builder& builder, Value* whole, const Type& type, uint64_t index) {
  const auto [part, field] = type.part(index);
  if (type.is(spv::OpTypeVector)) return builder.CreateExtractElement(whole, field);
  // An aggregate is only ever loaded from a copy that does not change.
  if (auto* copy = llvm::dyn_cast<llvm::LoadInst>(whole)) {
    Value* place = builder.CreateConstInBoundsGEP2_32(type.in_memory, copy->getPointerOperand(), 0, field);
    const llvm::Align alignment =
        type.is_packed ? llvm::Align() : std::min(copy->getAlign(), part->alignment);
    return from_memory(builder, builder.CreateAlignedLoad(part->in_memory, place, alignment), *part);
  }
  return from_memory(builder, builder.CreateExtractValue(whole, field), *part);
}

Value* insert(Builder& builder, Value* whole, const Type& type, uint64_t index, Value* value) {
  const auto [part, field] = type.part(index);
  require(value->getType() == part->value_type(), "a value does not have the type of its place");
  require(type.count <= max_changed_parts, "a value with more than 65536 parts cannot be changed");
  return type.is(spv::OpTypeVector)
             ? builder.CreateInsertElement(whole, value, field)
             : builder.CreateInsertValue(whole, to_memory(builder, value, *part), field);
}

Value* extract_along(const Operation& operation) {
  Value* value = operation.value(0);
  const Type* type = operation.operand(0).type;
  for (const uint32_t index : operation.instruction.words_from(1)) {
    value = extract(operation.builder, value, *type, index);
    type = type->part(index).type;
  }
  return value;
}

Value* insert_along(Builder& builder, Value* whole, const Type& type, std::span<const uint32_t> path,
                    Value* value) {
  if (path.empty()) return value;
  if (path.size() > 1) {
    value = insert_along(builder, extract(builder, whole, type, path[0]), *type.part(path[0]).type,
                         path.subspan(1), value);
  }
  return insert(builder, whole, type, path[0], value);
}

// In one step, since a table may have tens of thousands of entries. Null unless all parts are constants.
llvm::Constant* constant_aggregate(Builder& builder, const Type& type, llvm::ArrayRef<Value*> parts) {
  if (!type.is_aggregate() || !llvm::all_of(parts, llvm::IsaPred<llvm::Constant>)) return nullptr;
  require(type.size <= max_constant_bytes, "the constant is larger than 256 MiB");
  auto* record = llvm::dyn_cast<llvm::StructType>(type.value_type());
  std::vector<llvm::Constant*> fields(record ? record->getNumElements() : parts.size());
  for (unsigned index = 0; record && index < fields.size(); ++index)
    fields[index] = llvm::Constant::getNullValue(record->getElementType(index));
  for (const auto [index, value] : llvm::enumerate(parts)) {
    const auto [part, field] = type.part(index);
    fields[field] = llvm::dyn_cast<llvm::Constant>(to_memory(builder, value, *part));
    if (!fields[field]) return nullptr;
  }
  return record ? llvm::ConstantStruct::get(record, fields)
                : llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(type.value_type()), fields);
}

Value* assemble(Builder& builder, const Type& type, llvm::ArrayRef<Value*> parts) {
  require(parts.size() == type.count, "the number of constituents does not suit the type");
  if (Value* constant = constant_aggregate(builder, type, parts)) return constant;
  Value* whole = llvm::UndefValue::get(type.value_type());
  for (const auto [index, value] : llvm::enumerate(parts)) whole = insert(builder, whole, type, index, value);
  return whole;
}

Value* construct(const Operation& operation) {
  const Type& type = operation.result();
  require(type.is_aggregate() || type.is(spv::OpTypeVector), "the result is not a composite");
  std::vector<Value*> parts;
  for (size_t index = 0; index < operation.count(); ++index) {
    const Definition& given = operation.operand(index);
    if (type.is(spv::OpTypeVector) && given.type->is(spv::OpTypeVector)) {
      for (unsigned component = 0; component < given.type->count; ++component)
        parts.push_back(operation.builder.CreateExtractElement(given.value, component));
    } else {
      parts.push_back(given.value);
    }
  }
  return assemble(operation.builder, type, parts);
}

// The types differ at most in which of their structs are packed.
Value* copy_logically(Builder& builder, Value* value, const Type& from, const Type& to, uint64_t& budget) {
  if (value->getType() == to.value_type()) return value;
  require(from.is_aggregate() && from.count == to.count && to.is_aggregate(), "the types do not match");
  require(from.count <= budget, "a value with more than 65536 parts cannot be changed");
  budget -= from.count;
  llvm::SmallVector<Value*> parts;
  for (uint64_t index = 0; index < from.count; ++index) {
    parts.push_back(copy_logically(builder, extract(builder, value, from, index), *from.part(index).type,
                                   *to.part(index).type, budget));
  }
  return assemble(builder, to, parts);
}

Value* vector_operand(const Operation& operation, size_t index) {
  require(operation.operand(index).type->is(spv::OpTypeVector), "an operand is not a vector");
  return operation.value(index);
}

Value* shuffle(const Operation& operation) {
  Builder& builder = operation.builder;
  Value* first = vector_operand(operation, 0);
  Value* second = vector_operand(operation, 1);
  require(first->getType()->getScalarType() == second->getType()->getScalarType() &&
              operation.result().is(spv::OpTypeVector) && operation.count() - 2 == operation.result().count,
          "the vectors and the result do not suit each other");
  // LLVM shuffles only vectors of one length.
  const unsigned first_width = width_of(first->getType());
  const unsigned second_width = width_of(second->getType());
  const unsigned width = std::max(first_width, second_width);
  const auto widened = [&](Value* vector) {
    const unsigned own = width_of(vector->getType());
    return own == width
               ? vector
               : builder.CreateShuffleVector(vector, llvm::createSequentialMask(0, own, width - own));
  };
  llvm::SmallVector<int> mask;
  for (const uint32_t component : operation.instruction.words_from(2)) {
    require(component < first_width + second_width || component == UINT32_MAX, "there is no such component");
    // An undefined component must not be poison, which would spread to its neighbours in a cast.
    mask.push_back(component == UINT32_MAX   ? 0
                   : component < first_width ? component
                                             : component - first_width + width);
  }
  return builder.CreateShuffleVector(widened(first), widened(second), mask);
}

Value* component_index(const Operation& operation, size_t index) {
  return operation.resized(index, operation.builder.getInt32Ty());
}

}  // namespace

Value* composite(Operation& operation) {
  Builder& builder = operation.builder;
  switch (operation.code()) {
    case spv::OpCompositeConstruct: return construct(operation);
    case spv::OpCompositeExtract: return extract_along(operation);
    case spv::OpCompositeInsert:
      return insert_along(builder, operation.value(1), *operation.operand(1).type,
                          operation.instruction.words_from(2), operation.value(0));
    case spv::OpVectorShuffle: return shuffle(operation);
    case spv::OpVectorExtractDynamic:
      return builder.CreateExtractElement(vector_operand(operation, 0), component_index(operation, 1));
    case spv::OpVectorInsertDynamic: {
      Value* vector = vector_operand(operation, 0);
      return builder.CreateInsertElement(vector, operation.value(1, vector->getType()->getScalarType()),
                                         component_index(operation, 2));
    }
    case spv::OpCopyObject: return (operation.made = operation.operand(0)).value;
    case spv::OpCopyLogical: {
      uint64_t budget = max_changed_parts;
      return copy_logically(builder, operation.value(0), *operation.operand(0).type, operation.result(),
                            budget);
    }
    default: return nullptr;
  }
}

}  // namespace tandem::spirv
