// convert_<type>[_sat][_<rounding>]

#include <cmath>

#include "compiler/builtins/families.hpp"

namespace tandem::compiler::builtins {
namespace {

using llvm::APInt;
using llvm::ConstantFP;
using llvm::ConstantInt;
using llvm::Type;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

unsigned value_bits(const Scalar& integer) { return integer.bits - (integer.is_signed() ? 1 : 0); }

unsigned precision(Type* floating) { return floating->getScalarType()->getFPMantissaWidth(); }

bool is_directed(Rounding rounding) {
  return rounding != Rounding::unspecified && rounding != Rounding::nearest_even;
}

// Turns the nearest value into the one rounded as asked, given on which side of the exact value it lies.
// The neighbours of a floating value are the neighbours of its bits.
Value* redirect(Builder& builder, Value* nearest, Value* is_above, Value* is_below, Rounding rounding) {
  Value* bits = bits_of(builder, nearest);
  Value* is_negative = sign_bit(builder, nearest);
  auto plus = [&](int step) {
    return builder.CreateAdd(bits, ConstantInt::getSigned(bits->getType(), step));
  };
  Value* outward = plus(1);
  Value* inward = plus(-1);
  if (rounding == Rounding::upward) {
    bits = builder.CreateSelect(is_below, builder.CreateSelect(is_negative, inward, outward), bits);
  } else if (rounding == Rounding::downward) {
    bits = builder.CreateSelect(is_above, builder.CreateSelect(is_negative, outward, inward), bits);
  } else {
    bits = builder.CreateSelect(builder.CreateSelect(is_negative, is_below, is_above), inward, bits);
  }
  return builder.CreateBitCast(bits, nearest->getType());
}

Value* integer_to_integer(Builder& builder, Value* value, const Scalar& from, const Scalar& to, Type* type,
                          bool saturates) {
  auto limit = [&](intrinsic::ID id, const APInt& bound) {
    value = builder.CreateBinaryIntrinsic(id, value, ConstantInt::get(value->getType(), bound));
  };
  if (saturates && from.is_signed() && !to.is_signed()) limit(intrinsic::smax, APInt::getZero(from.bits));
  if (saturates && value_bits(to) < value_bits(from)) {
    const APInt highest = APInt::getLowBitsSet(from.bits, value_bits(to));
    if (from.is_signed() && to.is_signed()) limit(intrinsic::smax, ~highest);
    limit(from.is_signed() ? intrinsic::smin : intrinsic::umin, highest);
  }
  return builder.CreateIntCast(value, type, from.is_signed());
}

// The first value past the integer type's range.
Value* range_end(Type* floating, const Scalar& integer) {
  return ConstantFP::get(floating, std::ldexp(1.0, static_cast<int>(value_bits(integer))));
}

// Out of range the result is arbitrary, but it is a value.
Value* truncate_to_integer(Builder& builder, Value* value, const Scalar& to, Type* type) {
  return builder.CreateFreeze(to.is_signed() ? builder.CreateFPToSI(value, type)
                                             : builder.CreateFPToUI(value, type));
}

// Spelled out, since x86 runs LLVM's saturating conversions element by element.
Value* saturate_to_integer(Builder& builder, Value* value, const Scalar& to, Type* type) {
  Type* floating = value->getType();
  const double end = std::ldexp(1.0, static_cast<int>(value_bits(to)));
  if (to.is_signed()) {
    value = builder.CreateSelect(builder.CreateFCmpUNO(value, value), ConstantFP::getZero(floating), value);
  }
  Value* lowest = ConstantFP::get(floating, to.is_signed() ? -end : 0.0);
  value = builder.CreateSelect(builder.CreateFCmpOGT(value, lowest), value, lowest);
  if (value_bits(to) <= precision(floating)) {
    Value* highest = ConstantFP::get(floating, end - 1);
    value = builder.CreateSelect(builder.CreateFCmpOLT(value, highest), value, highest);
    return to.is_signed() ? builder.CreateFPToSI(value, type) : builder.CreateFPToUI(value, type);
  }
  Value* highest = ConstantInt::get(type, APInt::getLowBitsSet(to.bits, value_bits(to)));
  return builder.CreateSelect(builder.CreateFCmpOLT(value, range_end(floating, to)),
                              truncate_to_integer(builder, value, to, type), highest);
}

Value* floating_to_integer(Builder& builder, Value* value, const Scalar& to, Type* type, bool saturates,
                           Rounding rounding) {
  value = half_to_float(builder, value);
  if (rounding == Rounding::nearest_even) value = builder.CreateUnaryIntrinsic(intrinsic::rint, value);
  if (rounding == Rounding::upward) value = builder.CreateUnaryIntrinsic(intrinsic::ceil, value);
  if (rounding == Rounding::downward) value = builder.CreateUnaryIntrinsic(intrinsic::floor, value);
  return saturates ? saturate_to_integer(builder, value, to, type)
                   : truncate_to_integer(builder, value, to, type);
}

Value* integer_to_floating(Builder& builder, Value* value, const Scalar& from, Type* type,
                           Rounding rounding) {
  if (has_halves(type)) {
    // Every integer within the range of half is exact as a float.
    Type* single = type->getWithNewType(builder.getFloatTy());
    Value* wide = integer_to_floating(builder, value, from, single, Rounding::nearest_even);
    return convert_floating(builder, wide, type, rounding);
  }
  Value* nearest = from.is_signed() ? builder.CreateSIToFP(value, type) : builder.CreateUIToFP(value, type);
  if (!is_directed(rounding) || value_bits(from) <= precision(type)) return nearest;

  Value* fits = builder.CreateFCmpOLT(nearest, range_end(type, from));
  Value* back = truncate_to_integer(builder, nearest, from, value->getType());
  const auto less = from.is_signed() ? llvm::CmpInst::ICMP_SLT : llvm::CmpInst::ICMP_ULT;
  Value* is_above = builder.CreateOr(builder.CreateNot(fits), builder.CreateICmp(less, value, back));
  Value* is_below = builder.CreateAnd(fits, builder.CreateICmp(less, back, value));
  return redirect(builder, nearest, is_above, is_below, rounding);
}

}  // namespace

Rounding take_rounding(std::string_view& text) {
  if (take(text, "_rte")) return Rounding::nearest_even;
  if (take(text, "_rtz")) return Rounding::toward_zero;
  if (take(text, "_rtp")) return Rounding::upward;
  if (take(text, "_rtn")) return Rounding::downward;
  return Rounding::unspecified;
}

// Processors lack a conversion from double to half. The last bit of the float records whether any were cut
// off.
Value* narrow_for_half(Builder& builder, Value* value) {
  Type* type = value->getType();
  if (!type->getScalarType()->isDoubleTy()) return value;
  constexpr uint64_t cut_off = (uint64_t{1} << (52 - 23)) - 1;
  Value* bits = bits_of(builder, value);
  Value* carry =
      builder.CreateAdd(builder.CreateAnd(bits, cut_off), ConstantInt::get(bits->getType(), cut_off));
  Value* shortened = builder.CreateBitCast(builder.CreateAnd(builder.CreateOr(bits, carry), ~cut_off), type);
  return builder.CreateFPTrunc(shortened, type->getWithNewType(builder.getFloatTy()));
}

Value* convert_floating(Builder& builder, Value* value, Type* to, Rounding rounding) {
  if (to->getScalarSizeInBits() >= value->getType()->getScalarSizeInBits())
    return builder.CreateFPExt(value, to);
  Value* nearest = builder.CreateFPTrunc(value, to);
  if (!is_directed(rounding)) return nearest;
  Value* back = builder.CreateFPExt(nearest, value->getType());
  Value* is_above = builder.CreateFCmpOGT(back, value);
  return redirect(builder, nearest, is_above, builder.CreateFCmpOLT(back, value), rounding);
}

Body conversion(const Signature& signature) {
  std::string_view name = signature.name;
  if (!take(name, "convert_") || signature.parameters.size() != 1) return {};
  const Parameter from = signature.parameters[0];
  const Scalar* to = take_scalar(name);
  if (to == nullptr || !from.is_number() || take_width(name) != from.width) return {};
  const bool saturates = take(name, "_sat");
  const Rounding rounding = take_rounding(name);
  if (!name.empty()) return {};

  return [=](Builder& builder, Arguments arguments) {
    Value* value = arguments[0];
    Type* type = type_of(builder, *to, from.width);
    if (from.is_floating()) {
      return to->is_floating() ? convert_floating(builder, value, type, rounding)
                               : floating_to_integer(builder, value, *to, type, saturates, rounding);
    }
    return to->is_floating() ? integer_to_floating(builder, value, *from.scalar, type, rounding)
                             : integer_to_integer(builder, value, *from.scalar, *to, type, saturates);
  };
}

}  // namespace tandem::compiler::builtins
