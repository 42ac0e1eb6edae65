// Arithmetic on integers, bits and floating-point numbers.
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using llvm::Value;
using Opcode = llvm::Instruction::BinaryOps;

Value* wrapping(const Operation& operation, Opcode opcode, Value* left, Value* right) {
  Value* value = operation.builder.CreateBinOp(opcode, left, right);
  if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
      instruction && llvm::isa<llvm::OverflowingBinaryOperator>(instruction)) {
    instruction->setHasNoSignedWrap(operation.notes().has_no_signed_wrap);
    instruction->setHasNoUnsignedWrap(operation.notes().has_no_unsigned_wrap);
  }
  return value;
}

// Folding a division by zero would give poison, where the back ends promise a value.
Value* division(const Operation& operation, Opcode opcode) {
  Value* left = operation.integer(0);
  Value* right = operation.value(1, left->getType());
  Value* value = operation.builder.CreateBinOp(opcode, left, right);
  auto* folded = llvm::dyn_cast<llvm::Constant>(value);
  return folded ? llvm::Constant::replaceUndefsWith(
                      folded, llvm::Constant::getNullValue(value->getType()->getScalarType()))
                : value;
}

Value* on_integers(const Operation& operation, Opcode opcode) {
  Value* left = operation.integer(0);
  return wrapping(operation, opcode, left, operation.value(1, left->getType()));
}

Value* on_floats(const Operation& operation, Opcode opcode) {
  Value* left = operation.floating(0);
  return operation.builder.CreateBinOp(opcode, left, operation.value(1, left->getType()));
}

// Too long a shift gives an unspecified value, but no poison.
Value* shift(const Operation& operation, Opcode opcode) {
  Value* base = operation.integer(0);
  Value* distance = operation.resized(1, base->getType());
  const unsigned bits = base->getType()->getScalarSizeInBits();
  return wrapping(operation, opcode, base,
                  llvm::isPowerOf2_32(bits) ? operation.builder.CreateAnd(distance, bits - 1)
                                            : operation.builder.CreateURem(
                                                  distance, llvm::ConstantInt::get(base->getType(), bits)));
}

Value* signed_modulo(const Operation& operation) {
  Builder& builder = operation.builder;
  Value* remainder = division(operation, Opcode::SRem);
  Value* divisor = operation.value(1);
  Value* has_other_sign = builder.CreateAnd(builder.CreateIsNotNull(remainder),
                                            builder.CreateIsNeg(builder.CreateXor(remainder, divisor)));
  return builder.CreateSelect(has_other_sign, builder.CreateAdd(remainder, divisor), remainder);
}

Value* on_two_floats(const Operation& operation, const char* builtin, llvm::Type* result) {
  Value* left = operation.floating(0);
  return call_builtin(operation.reader, builtin, result, {left, operation.value(1, left->getType())});
}

Value* floating_remainder(const Operation& operation) {
  return on_two_floats(operation, "fmod", operation.value(0)->getType());
}

Value* floating_modulo(const Operation& operation) {
  Builder& builder = operation.builder;
  Value* remainder = floating_remainder(operation);
  Value* divisor = operation.value(1);
  Value* signed_alike = builder.CreateCopySign(remainder, divisor);
  return builder.CreateSelect(builder.CreateFCmpOEQ(remainder, signed_alike), signed_alike,
                              builder.CreateFAdd(remainder, divisor));
}

Value* scaled(const Operation& operation) {
  Value* vector = operation.floating(0);
  llvm::Type* type = vector->getType();
  require(type->isVectorTy(), "the first operand is not a vector");
  Builder& builder = operation.builder;
  return builder.CreateFMul(
      vector, builder.CreateVectorSplat(width_of(type), operation.value(1, type->getScalarType())));
}

Value* floating_dot(const Operation& operation) {
  llvm::Type* type = operation.floating(0)->getType();
  if (width_of(type) <= 4) return on_two_floats(operation, "dot", type->getScalarType());
  Builder& builder = operation.builder;
  Value* products = on_floats(operation, Opcode::FMul);
  Value* sum = builder.CreateExtractElement(products, uint64_t{0});
  for (unsigned index = 1; index < width_of(type); ++index)
    sum = builder.CreateFAdd(sum, builder.CreateExtractElement(products, index));
  return sum;
}

// Four products of bytes fit 32 bits, so every other width of result follows from that one.
Value* integer_dot(const Operation& operation, bool first_is_signed, bool second_is_signed,
                   bool accumulates) {
  Builder& builder = operation.builder;
  llvm::Type* bytes = llvm::FixedVectorType::get(builder.getInt8Ty(), 4);
  llvm::Type* given = operation.value(0)->getType();
  llvm::Type* result = operation.result_type();
  require((given == bytes || given->isIntegerTy(32)) && result->isIntegerTy(),
          "only dot products of four bytes are supported");
  Value* sum = call_builtin(operation.reader, "dot", builder.getInt32Ty(),
                            {{builder.CreateBitCast(operation.value(0), bytes), first_is_signed},
                             {builder.CreateBitCast(operation.value(1, given), bytes), second_is_signed}});
  sum = builder.CreateIntCast(sum, result, first_is_signed);
  if (!accumulates) return sum;
  return call_builtin(operation.reader, "add_sat", result,
                      {{sum, first_is_signed}, {operation.value(2, result), first_is_signed}});
}

Value* pair(const Operation& operation, Value* first, Value* second) {
  const Type& type = operation.result();
  require(type.is(spv::OpTypeStruct) && type.count == 2, "the result is not a pair");
  Builder& builder = operation.builder;
  Value* both = llvm::Constant::getNullValue(type.value_type());
  for (const auto [member, value] : llvm::zip(type.members, std::array{first, second}))
    both = builder.CreateInsertValue(both, to_memory(builder, value, *member.type), member.field);
  return both;
}

Value* with_carry(const Operation& operation, Opcode opcode) {
  Builder& builder = operation.builder;
  Value* low = on_integers(operation, opcode);
  Value* carry = opcode == Opcode::Add ? builder.CreateICmpULT(low, operation.value(0))
                                       : builder.CreateICmpULT(operation.value(0), operation.value(1));
  return pair(operation, low, builder.CreateZExt(carry, low->getType()));
}

Value* whole_product(const Operation& operation, bool is_signed) {
  Value* low = on_integers(operation, Opcode::Mul);
  return pair(operation, low,
              call_builtin(operation.reader, "mul_hi", low->getType(),
                           {{operation.value(0), is_signed}, {operation.value(1), is_signed}}));
}

// The operands that have the type of the result come first, then any offset and count.
Value* on_bits(const Operation& operation, const char* builtin, size_t values, size_t positions = 0) {
  llvm::Type* type = operation.integer(0)->getType();
  llvm::SmallVector<Argument, 4> arguments;
  for (size_t index = 0; index < values + positions; ++index) {
    arguments.emplace_back(index < values ? operation.value(index, type)
                                          : operation.resized(index, operation.builder.getInt32Ty()));
  }
  return call_builtin(operation.reader, builtin, type, arguments);
}

Value* bit_count(const Operation& operation) {
  Value* count = on_bits(operation, "popcount", 1);
  return operation.builder.CreateZExtOrTrunc(count, count->getType()->getWithNewBitWidth(std::max(
                                                        8U, operation.result_type()->getScalarSizeInBits())));
}

Value* negated(const Operation& operation) {
  Value* value = operation.integer(0);
  return wrapping(operation, Opcode::Sub, llvm::Constant::getNullValue(value->getType()), value);
}

}  // namespace

Value* arithmetic(Operation& operation) {
  switch (operation.code()) {
    case spv::OpSNegate: return negated(operation);
    case spv::OpIAdd: return on_integers(operation, Opcode::Add);
    case spv::OpISub: return on_integers(operation, Opcode::Sub);
    case spv::OpIMul: return on_integers(operation, Opcode::Mul);
    case spv::OpUDiv: return division(operation, Opcode::UDiv);
    case spv::OpSDiv: return division(operation, Opcode::SDiv);
    case spv::OpUMod: return division(operation, Opcode::URem);
    case spv::OpSRem: return division(operation, Opcode::SRem);
    case spv::OpSMod: return signed_modulo(operation);
    case spv::OpIAddCarry: return with_carry(operation, Opcode::Add);
    case spv::OpISubBorrow: return with_carry(operation, Opcode::Sub);
    case spv::OpUMulExtended: return whole_product(operation, false);
    case spv::OpSMulExtended: return whole_product(operation, true);
    case spv::OpSDot: return integer_dot(operation, true, true, false);
    case spv::OpUDot: return integer_dot(operation, false, false, false);
    case spv::OpSUDot: return integer_dot(operation, true, false, false);
    case spv::OpSDotAccSat: return integer_dot(operation, true, true, true);
    case spv::OpUDotAccSat: return integer_dot(operation, false, false, true);
    case spv::OpSUDotAccSat: return integer_dot(operation, true, false, true);

    case spv::OpFNegate: return operation.builder.CreateFNeg(operation.floating(0));
    case spv::OpFAdd: return on_floats(operation, Opcode::FAdd);
    case spv::OpFSub: return on_floats(operation, Opcode::FSub);
    case spv::OpFMul: return on_floats(operation, Opcode::FMul);
    case spv::OpFDiv: return on_floats(operation, Opcode::FDiv);
    case spv::OpFRem: return floating_remainder(operation);
    case spv::OpFMod: return floating_modulo(operation);
    case spv::OpVectorTimesScalar: return scaled(operation);
    case spv::OpDot: return floating_dot(operation);

    case spv::OpNot:
    case spv::OpLogicalNot: return operation.builder.CreateNot(operation.integer(0));
    case spv::OpBitwiseAnd: return on_integers(operation, Opcode::And);
    case spv::OpBitwiseOr: return on_integers(operation, Opcode::Or);
    case spv::OpBitwiseXor: return on_integers(operation, Opcode::Xor);
    case spv::OpLogicalAnd: return on_integers(operation, Opcode::And);
    case spv::OpLogicalOr: return on_integers(operation, Opcode::Or);
    case spv::OpShiftLeftLogical: return shift(operation, Opcode::Shl);
    case spv::OpShiftRightLogical: return shift(operation, Opcode::LShr);
    case spv::OpShiftRightArithmetic: return shift(operation, Opcode::AShr);
    case spv::OpBitFieldInsert: return on_bits(operation, "bitfield_insert", 2, 2);
    case spv::OpBitFieldSExtract: return on_bits(operation, "bitfield_extract_signed", 1, 2);
    case spv::OpBitFieldUExtract: return on_bits(operation, "bitfield_extract_unsigned", 1, 2);
    case spv::OpBitReverse: return on_bits(operation, "bit_reverse", 1);
    case spv::OpBitCount: return bit_count(operation);
    default: return nullptr;
  }
}

}  // namespace tandem::spirv
