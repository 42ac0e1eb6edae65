// The instructions of Intel's extensions, which SYCL compilers emit whatever the device.
#include "binary/spirv_support.hpp"
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using llvm::Value;

// After the values comes a lane, or a number of lanes.
Value* shuffle(const Operation& operation, const char* builtin, size_t value_count) {
  Builder& builder = operation.builder;
  llvm::Type* type = operation.value(0)->getType();
  llvm::Type* passed = type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(32) : type;
  std::vector<Argument> arguments;
  arguments.reserve(value_count + 1);
  for (size_t i = 0; i < value_count; ++i)
    arguments.emplace_back(builder.CreateZExt(operation.value(i, type), passed));
  arguments.emplace_back(operation.resized(value_count, builder.getInt32Ty()));
  return builder.CreateTrunc(call_builtin(operation.reader, builtin, passed, arguments), type);
}

// Reads a block, or writes the last operand.
Value* block(const Operation& operation, bool is_in_image, bool writes) {
  Builder& builder = operation.builder;
  Value* data = writes ? operation.value(is_in_image ? 2 : 1) : nullptr;
  llvm::Type* type = data ? data->getType() : operation.result_type();
  require(type->isIntOrIntVectorTy(), "the data are not integers");
  std::vector<Argument> arguments;
  if (is_in_image) {
    const auto* image = llvm::dyn_cast<llvm::TargetExtType>(operation.value(0)->getType());
    require(image && image->getName() == "spirv.Image" && image_name(image) == "image2d",
            "the image is not a 2D image");
    constexpr const char* names[] = {"ocl_image2d_ro", "ocl_image2d_wo", "ocl_image2d_rw"};
    arguments = {named(operation.value(0), names[image->int_params().back()]),
                 as_signed(operation.resized(1, llvm::FixedVectorType::get(builder.getInt32Ty(), 2), true))};
  } else {
    arguments = {pointing_to(operation.pointer(0), type->getScalarType())};
  }
  if (data) arguments.emplace_back(data);
  const std::string name = std::string("intel_sub_group_block_") + (writes ? "write_" : "read_") +
                           number_name(type, false).substr(0, 2) +
                           (type->isVectorTy() ? std::to_string(width_of(type)) : "");
  return call_builtin(operation.reader, name, writes ? builder.getVoidTy() : type, arguments);
}

Value* single(const Operation& operation) {
  require(operation.floating(0)->getType()->getScalarType()->isFloatTy(), "the operand is not float");
  return operation.value(0);
}

Value* convert_bfloat16(const Operation& operation, bool narrows) {
  Builder& builder = operation.builder;
  llvm::Type* type = operation.value(0)->getType();
  llvm::Type* bits = type->getWithNewType(builder.getInt16Ty());
  if (narrows)
    return call_builtin(operation.reader, "intel_convert_bfloat16_as_ushort", bits, {single(operation)});
  return call_builtin(operation.reader, "intel_convert_as_bfloat16_float",
                      type->getWithNewType(builder.getFloatTy()), {operation.value(0, bits)});
}

// To ten bits of fraction, with ties to even.
Value* round_to_tensor_float(const Operation& operation) {
  Builder& builder = operation.builder;
  Value* value = single(operation);
  llvm::Type* words = value->getType()->getWithNewType(builder.getInt32Ty());
  Value* bits = builder.CreateBitCast(value, words);
  Value* bias = builder.CreateAdd(builder.CreateAnd(builder.CreateLShr(bits, 13), 1),
                                  llvm::ConstantInt::get(words, 0xfff));
  Value* rounded =
      builder.CreateBitCast(builder.CreateAnd(builder.CreateAdd(bits, bias), 0xffffe000), value->getType());
  return builder.CreateSelect(builder.CreateFCmpUNO(value, value), value, rounded);
}

// Through memory that no pass may look into.
Value* fenced(const Operation& operation) {
  Value* value = operation.floating(0);
  Value* variable = operation.reader.allocate(value->getType(), operation.operand(0).type->alignment);
  operation.builder.CreateStore(value, variable, /*isVolatile=*/true);
  return operation.builder.CreateLoad(value->getType(), variable, /*isVolatile=*/true);
}

// A work-item that waits for all to arrive may as well wait for all to wait.
Value* whole_barrier(const Operation& operation) {
  Operation barrier = operation.without(0, spv::OpControlBarrier);
  return synchronization(barrier);
}

// Frozen, even a constant pointer stays a pointer until the program is linked.
Value* call_through_pointer(const Operation& operation) {
  Builder& builder = operation.builder;
  std::vector<Value*> arguments;
  std::vector<llvm::Type*> types;
  for (size_t index = 1; index < operation.count(); ++index)
    types.push_back(arguments.emplace_back(operation.value(index))->getType());
  llvm::Type* result = operation.result().is(spv::OpTypeVoid) ? builder.getVoidTy() : operation.result_type();
  Value* callee = builder.CreateFreeze(builder.CreateAddrSpaceCast(operation.pointer(0), builder.getPtrTy()));
  return builder.CreateCall(llvm::FunctionType::get(result, types, false), callee, arguments);
}

}  // namespace

Value* intel_instruction(Operation& operation) {
  switch (static_cast<unsigned>(operation.code())) {
    case spv::OpSubgroupShuffleINTEL: return shuffle(operation, "sub_group_shuffle", 1);
    case spv::OpSubgroupShuffleXorINTEL: return shuffle(operation, "sub_group_shuffle_xor", 1);
    case spv::OpSubgroupShuffleDownINTEL: return shuffle(operation, "intel_sub_group_shuffle_down", 2);
    case spv::OpSubgroupShuffleUpINTEL: return shuffle(operation, "intel_sub_group_shuffle_up", 2);
    case spv::OpSubgroupBlockReadINTEL: return block(operation, false, false);
    case spv::OpSubgroupBlockWriteINTEL: return block(operation, false, true);
    case spv::OpSubgroupImageBlockReadINTEL: return block(operation, true, false);
    case spv::OpSubgroupImageBlockWriteINTEL: return block(operation, true, true);
    case spv::OpControlBarrierArriveINTEL: return operation.nothing();
    case spv::OpControlBarrierWaitINTEL: return whole_barrier(operation);
    case spv::OpFunctionPointerCallINTEL: return call_through_pointer(operation);
    case convert_to_bfloat16: return convert_bfloat16(operation, true);
    case convert_from_bfloat16: return convert_bfloat16(operation, false);
    case round_to_tf32: return round_to_tensor_float(operation);
    case arithmetic_fence: return fenced(operation);
    default: return nullptr;
  }
}

}  // namespace tandem::spirv
