// Constants that are not made of others. Specialization has already replaced their defaults.
#include "compiler/ir/program.hpp"
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

llvm::Value* number(const Operation& operation) {
  llvm::Type* type = operation.result_type();
  require(operation.result().is(spv::OpTypeInt) || type->isFloatingPointTy(), "the type is not a number");
  const unsigned bits = type->getScalarSizeInBits();
  const uint64_t high = bits > 32 ? operation.word(1) : 0;
  const llvm::APInt value = llvm::APInt(64, high << 32 | operation.word(0)).trunc(bits);
  return operation.builder.CreateBitCast(operation.builder.getInt(value), type);
}

llvm::Value* sampler(const Operation& operation) {
  require(operation.result().is(spv::OpTypeSampler), "the type is not a sampler");
  require(operation.word(0) <= spv::SamplerAddressingModeRepeatMirrored && operation.word(1) <= 1 &&
              operation.word(2) <= spv::SamplerFilterModeLinear,
          "OpenCL has no such sampler");
  // As the CLK_ constants of OpenCL C add up.
  const uint32_t bits = operation.word(0) << 1 | operation.word(1) | 0x10 << operation.word(2);
  Builder& builder = operation.builder;
  return call_symbol(operation.reader, "__translate_sampler_initializer",
                     llvm::FunctionType::get(operation.result_type(), builder.getInt32Ty(), false),
                     builder.getInt32(bits));
}

llvm::Value* function_address(const Operation& operation) {
  require(operation.result().is(spv::OpTypePointer), "the type is not a pointer");
  llvm::GlobalVariable*& address = operation.reader.function_addresses[operation.word(0)];
  if (!address) {
    address = new llvm::GlobalVariable(operation.reader.module, operation.builder.getInt8Ty(), true,
                                       llvm::GlobalValue::ExternalLinkage, nullptr, "", nullptr,
                                       llvm::GlobalValue::NotThreadLocal, compiler::private_space);
  }
  return operation.builder.CreateAddrSpaceCast(address, operation.result_type());
}

llvm::Value* of_parts(const Operation& operation) {
  Operation construction = operation.without(0, spv::OpCompositeConstruct);
  return composite(construction);
}

}  // namespace

llvm::Value* constant(Operation& operation) {
  switch (operation.code()) {
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue: return operation.builder.getTrue();
    case spv::OpConstantFalse:
    case spv::OpSpecConstantFalse: return operation.builder.getFalse();
    case spv::OpConstant:
    case spv::OpSpecConstant: return number(operation);
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite: return of_parts(operation);
    case spv::OpConstantSampler: return sampler(operation);
    case spv::OpConstantFunctionPointerINTEL: return function_address(operation);
    case spv::OpConstantNull:
      if (operation.result_type()->isTargetExtTy()) return llvm::UndefValue::get(operation.result_type());
      return llvm::Constant::getNullValue(operation.result_type());
    case spv::OpUndef: return llvm::UndefValue::get(operation.result_type());
    default: return nullptr;
  }
}

}  // namespace tandem::spirv
