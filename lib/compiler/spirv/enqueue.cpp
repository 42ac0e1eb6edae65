// Device-side enqueue, through the functions that kernel-lib/device_enqueue.cl declares or defines.
#include "binary/kernel_info.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using llvm::Value;

Value* word_at(const Operation& operation, size_t index) {
  return operation.resized(index, operation.builder.getInt32Ty());
}
Value* handle_at(const Operation& operation, size_t index) {
  return operation.value(index, operation.reader.size_type);
}

Value* as_generic(Builder& builder, Value* pointer) {
  return builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(compiler::generic_space));
}

Value* block_at(const Operation& operation, size_t index) {
  const auto found = operation.reader.symbols.find(operation.word(index));
  require(found != operation.reader.symbols.end() && llvm::isa<llvm::Function>(found->second),
          "Invoke is not a function");
  return as_generic(operation.builder, found->second);
}

// The specification passes the struct, and producers its address.
Value* range_at(const Operation& operation, size_t index) {
  const Type& type = *operation.operand(index).type;
  if (type.is(spv::OpTypePointer)) return generic_pointer(operation, index);
  require(type.size == 10 * operation.reader.size_type->getBitWidth() / 8, "an operand is not an ND-range");
  Value* copy = operation.reader.allocate(type.memory_type(), type.alignment);
  store(operation.reader, operation.value(index), type, copy, type.alignment);
  return as_generic(operation.builder, copy);
}

Value* build_range(const Operation& operation) {
  Reader& reader = operation.reader;
  Builder& builder = operation.builder;
  const Type& type = operation.result();
  require(type.is(spv::OpTypeStruct) && type.size == 10 * reader.size_type->getBitWidth() / 8,
          "the result is not an ND-range");
  llvm::Type* given = operation.value(0)->getType();
  const unsigned dimensions = given->isArrayTy() ? given->getArrayNumElements() : 1;
  require(dimensions <= 3 && (given->isArrayTy() ? given->getArrayElementType() : given)->isIntegerTy(),
          "the sizes are not one to three integers");
  Value* range = reader.allocate(type.memory_type(), type.alignment);
  builder.CreateMemSet(range, builder.getInt8(0), type.size, type.alignment);
  builder.CreateStore(builder.getInt32(dimensions), range);
  constexpr unsigned first_words[] = {4, 7, 1};  // of the global size, the local size and the offset
  for (unsigned operand = 0; operand < std::size(first_words); ++operand) {
    Value* sizes = operation.value(operand, given);
    for (unsigned d = 0; d < dimensions; ++d) {
      Value* size = given->isArrayTy() ? builder.CreateExtractValue(sizes, d) : sizes;
      builder.CreateStore(builder.CreateZExtOrTrunc(size, reader.size_type),
                          builder.CreateConstGEP1_32(reader.size_type, range, first_words[operand] + d));
    }
  }
  return builder.CreateAlignedLoad(type.value_type(), range, type.alignment);
}

Value* enqueue_block(const Operation& operation) {
  constexpr size_t first_local_size = 10;
  Reader& reader = operation.reader;
  Builder& builder = operation.builder;
  const size_t count = operation.instruction.words_from(first_local_size).size();
  Value* sizes = reader.allocate(llvm::ArrayType::get(reader.size_type, count + 1), llvm::Align(8));
  for (size_t i = 0; i < count; ++i) {
    // Producers pass the addresses of the sizes.
    const size_t index = first_local_size + i;
    Value* size = operation.value(index)->getType()->isPointerTy()
                      ? builder.CreateLoad(reader.size_type, operation.value(index))
                      : operation.resized(index, reader.size_type);
    builder.CreateStore(size, builder.CreateConstGEP1_64(reader.size_type, sizes, i));
  }
  return call_symbol(
      reader, "__tandem_host_enqueue_block", builder.getInt32Ty(),
      {handle_at(operation, 0), range_at(operation, 2), word_at(operation, 3), generic_pointer(operation, 4),
       generic_pointer(operation, 5), block_at(operation, 6), generic_pointer(operation, 7),
       word_at(operation, 8), word_at(operation, 9), builder.getInt32(count), as_generic(builder, sizes)});
}

Value* group_size(const Operation& operation, bool has_range) {
  Builder& builder = operation.builder;
  Value* range = has_range ? range_at(operation, 0)
                           : llvm::Constant::getNullValue(builder.getPtrTy(compiler::generic_space));
  return call_symbol(operation.reader, "__tandem_host_block_group_size", builder.getInt32Ty(),
                     {block_at(operation, has_range), range});
}

Value* sub_groups_in(Builder& builder, Value* items) {
  return builder.CreateUDiv(builder.CreateAdd(items, builder.getInt32(default_sub_group_size - 1)),
                            builder.getInt32(default_sub_group_size));
}

Value* count_event(const Operation& operation, int references) {
  Builder& builder = operation.builder;
  return call_symbol(
      operation.reader, "__tandem_host_count_event", builder.getInt32Ty(),
      {handle_at(operation, 0), llvm::ConstantInt::getSigned(builder.getInt32Ty(), references)});
}

}  // namespace

Value* device_enqueue(Operation& operation) {
  Reader& reader = operation.reader;
  Builder& builder = operation.builder;
  switch (operation.code()) {
    case spv::OpBuildNDRange: return build_range(operation);
    case spv::OpEnqueueKernel: return enqueue_block(operation);
    case spv::OpEnqueueMarker:
      return call_symbol(reader, "__tandem_host_enqueue_marker", builder.getInt32Ty(),
                         {handle_at(operation, 0), word_at(operation, 1), generic_pointer(operation, 2),
                          generic_pointer(operation, 3)});
    case spv::OpGetDefaultQueue:
      return call_symbol(reader, "__tandem_host_default_queue", reader.size_type, {});

    case spv::OpGetKernelWorkGroupSize: return group_size(operation, false);
    case spv::OpGetKernelMaxNumSubgroups: return sub_groups_in(builder, group_size(operation, false));
    case spv::OpGetKernelNDrangeSubGroupCount: return sub_groups_in(builder, group_size(operation, true));
    case spv::OpGetKernelNDrangeMaxSubGroupSize: return builder.getInt32(default_sub_group_size);
    case spv::OpGetKernelPreferredWorkGroupSizeMultiple:
      return builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, group_size(operation, false),
                                           builder.getInt32(default_sub_group_size));
    case spv::OpGetKernelLocalSizeForSubgroupCount: {
      Value* largest = builder.CreateUDiv(group_size(operation.without(1, operation.code()), false),
                                          builder.getInt32(default_sub_group_size));
      Value* count = word_at(operation, 0);
      return builder.CreateSelect(builder.CreateICmpULE(count, largest),
                                  builder.CreateMul(count, builder.getInt32(default_sub_group_size)),
                                  builder.getInt32(0));
    }

    case spv::OpCreateUserEvent:
      return call_symbol(reader, "__tandem_host_create_event", reader.size_type, {});
    case spv::OpRetainEvent: return count_event(operation, 1);
    case spv::OpReleaseEvent: return count_event(operation, -1);
    case spv::OpIsValidEvent: return builder.CreateIsNotNull(count_event(operation, 0));
    case spv::OpSetUserEventStatus:
      return call_symbol(reader, "__tandem_host_set_event", builder.getVoidTy(),
                         {handle_at(operation, 0), word_at(operation, 1)});
    case spv::OpCaptureEventProfilingInfo:
      return call_symbol(reader, "__tandem_host_time_event", builder.getVoidTy(),
                         {handle_at(operation, 0), generic_pointer(operation, 2)});
    default: return nullptr;
  }
}

}  // namespace tandem::spirv
