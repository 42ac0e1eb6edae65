#include "compiler/cpu/vectorize/division.hpp"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/DivisionByConstantInfo.h>

#include "compiler/cpu/vectorize/branches.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

// A reciprocal that is this much too large takes an exact multiple just past its quotient, and is still too
// small an error to take any other 32-bit dividend to the next one.
constexpr double just_over_one = 1 + 0x1p-48;

// The divisor is a scalar if all lanes share it. Its reciprocal then moves out of the loops.
Value* through_doubles(IRBuilder<>& builder, Value* dividend, Value* divisor, bool is_signed) {
  auto* type = cast<VectorType>(dividend->getType());
  const auto to_double = [&](Value* value) {
    return builder.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, value,
                              value->getType()->getWithNewType(builder.getDoubleTy()));
  };
  Value* quotient = to_double(dividend);
  if (divisor->getType()->isVectorTy()) {
    quotient = builder.CreateFDiv(quotient, to_double(divisor));
  } else {
    Value* reciprocal =
        builder.CreateFDiv(ConstantFP::get(builder.getDoubleTy(), just_over_one), to_double(divisor));
    quotient = builder.CreateFMul(quotient, builder.CreateVectorSplat(type->getElementCount(), reciprocal));
  }
  return builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, quotient, type);
}

// By halves, since vector units multiply no more than those.
Value* high_product(IRBuilder<>& builder, Value* x, uint64_t y) {
  const auto low = [&](Value* value) { return builder.CreateAnd(value, UINT32_MAX); };
  const auto high = [&](Value* value) { return builder.CreateLShr(value, 32); };
  const auto times = [&](Value* value, uint32_t half) {
    return builder.CreateMul(value, ConstantInt::get(x->getType(), half));
  };
  Value* first = builder.CreateAdd(times(high(x), Lo_32(y)), high(times(low(x), Lo_32(y))));
  Value* second = builder.CreateAdd(times(low(x), Hi_32(y)), low(first));
  return builder.CreateAdd(times(high(x), Hi_32(y)), builder.CreateAdd(high(first), high(second)));
}

// For 64 bits, where LLVM would take the lanes apart. The divisor is above 2, also if it is signed.
Value* by_constant(IRBuilder<>& builder, Instruction::BinaryOps opcode, Value* dividend,
                   const APInt& divisor) {
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Value* size =
      is_signed ? builder.CreateBinaryIntrinsic(Intrinsic::abs, dividend, builder.getFalse()) : dividend;
  const auto magic = UnsignedDivisionByConstantInfo::get(divisor);
  Value* result = high_product(builder, builder.CreateLShr(size, magic.PreShift), magic.Magic.getZExtValue());
  if (magic.IsAdd) result = builder.CreateAdd(result, builder.CreateLShr(builder.CreateSub(size, result), 1));
  result = builder.CreateLShr(result, magic.PostShift);
  if (opcode == Instruction::SRem || opcode == Instruction::URem)
    result = builder.CreateSub(size, builder.CreateMul(result, ConstantInt::get(size->getType(), divisor)));
  return is_signed ? builder.CreateSelect(builder.CreateIsNeg(dividend), builder.CreateNeg(result), result)
                   : result;
}

// Also behind the guard against zero, which hides it from LLVM.
bool is_power_of_two(Value* divisor) {
  Value* inner = nullptr;
  if (match(divisor, m_UMax(m_Value(inner), m_One()))) divisor = inner;
  if (match(divisor, m_Freeze(m_Value(inner)))) divisor = inner;
  return match(divisor, m_Shl(m_One(), m_And(m_Value(),
                                             m_SpecificInt(divisor->getType()->getScalarSizeInBits() - 1))));
}

}  // namespace

Value* widen_division(BinaryOperator& division, Cell cell, Value* lanes, const VectorUnit& unit,
                      TileValues& values) {
  IRBuilder<>& builder = values.builder();
  const auto opcode = division.getOpcode();
  Value* dividend = values.vector(division.getOperand(0), cell);
  Value* divisor = values.vector(division.getOperand(1), cell);
  Type* type = divisor->getType();
  if (const APInt* known = nullptr; match(divisor, m_APInt(known)) && known->getBitWidth() == 64 &&
                                    known->sgt(2) && !known->isPowerOf2() && unit.register_bits >= 256)
    return by_constant(builder, opcode, dividend, *known);
  if (isa<Constant>(divisor)) return builder.CreateBinOp(opcode, dividend, divisor);
  const bool is_shared =
      values.shapes()[division.getOperand(1)].lane == 0 && !division.getType()->isVectorTy();
  if ((opcode == Instruction::UDiv || opcode == Instruction::URem) &&
      is_power_of_two(division.getOperand(1)) && is_shared) {
    Value* scalar = values.first_lane(division.getOperand(1), cell.row);
    Value* shift =
        values.broadcast(builder.CreateBinaryIntrinsic(Intrinsic::cttz, scalar, builder.getFalse()));
    return opcode == Instruction::UDiv
               ? builder.CreateLShr(dividend, shift)
               : builder.CreateAnd(dividend, builder.CreateSub(divisor, ConstantInt::get(type, 1)));
  }
  lanes = values.for_components(lanes, division.getType());
  const auto by_lane = [&] {
    return builder.CreateBinOp(opcode, dividend,
                               builder.CreateSelect(lanes, divisor, ConstantInt::get(type, 1)));
  };
  if (!unit.has_doubles) return by_lane();

  const auto in_32_bits = [&](bool is_signed) {
    const auto narrow = [&](Value* value) {
      return builder.CreateTrunc(
          value, value->getType()->getWithNewBitWidth(std::min(32U, type->getScalarSizeInBits())));
    };
    Value* quotient = through_doubles(
        builder, narrow(dividend),
        narrow(is_shared ? values.first_lane(division.getOperand(1), cell.row) : divisor), is_signed);
    if (opcode == Instruction::SRem || opcode == Instruction::URem)
      quotient = builder.CreateSub(narrow(dividend), builder.CreateMul(quotient, narrow(divisor)));
    return builder.CreateZExt(quotient, type);
  };
  if (type->getScalarSizeInBits() <= 32)
    return in_32_bits(opcode == Instruction::SDiv || opcode == Instruction::SRem);
  // Ids and sizes are wide by their type alone.
  Value* is_large =
      builder.CreateICmpUGT(builder.CreateOr(dividend, divisor), ConstantInt::get(type, INT32_MAX));
  Value* all_are_small =
      builder.CreateNot(values.any(builder.CreateLogicalAnd(lanes, builder.CreateFreeze(is_large))));
  return choose(
             builder, all_are_small, [&] { return Pieces{in_32_bits(true)}; },
             [&] { return Pieces{by_lane()}; })
      .front();
}

}  // namespace tandem::compiler
