#include "compiler/builtins/soft_half.hpp"

namespace tandem::compiler::builtins {
namespace {

using llvm::Value;

constexpr unsigned extra_bits = 13;  // of a float's fraction
constexpr uint32_t float_sign = 0x80000000;
constexpr uint32_t float_exponent = 0x7f800000;
constexpr uint32_t bias_difference = (127 - 15) << 23;
constexpr uint32_t half_sign = 0x8000;
constexpr uint32_t half_quiet_nan = 0x7e00;
constexpr uint32_t half_smallest_normal = 0x400;
constexpr double smallest_normal = 0x1p-14;
constexpr double range_end = 0x1p16;

// The last bit of a float from here to 1 is worth the smallest half.
constexpr double subnormal_base = 0.5;
constexpr uint32_t subnormal_base_bits = 0x3f000000;

// Floats and words with as many elements as a given value.
class Lanes {
 public:
  Lanes(Builder& builder, const Value* like)
      : builder_(builder),
        floats_(like->getType()->getWithNewType(builder.getFloatTy())),
        words_(like->getType()->getWithNewType(builder.getInt32Ty())) {}

  llvm::Type* words() const { return words_; }
  Value* word(uint32_t value) const { return llvm::ConstantInt::get(words_, value); }
  Value* real(double value) const { return llvm::ConstantFP::get(floats_, value); }
  Value* as_float(Value* bits) const { return builder_.CreateBitCast(bits, floats_); }

  Value* at_most(Value* x, double limit) const {
    return builder_.CreateSelect(builder_.CreateFCmpOLT(x, real(limit)), x, real(limit));
  }
  Value* at_least(Value* x, double limit) const {
    return builder_.CreateSelect(builder_.CreateFCmpOGT(x, real(limit)), x, real(limit));
  }

 private:
  Builder& builder_;
  llvm::Type* floats_;
  llvm::Type* words_;
};

}  // namespace

Value* soft_half_to_float(Builder& builder, Value* half) {
  const Lanes lanes(builder, half);
  Value* bits = builder.CreateZExt(bits_of(builder, half), lanes.words());
  Value* magnitude = builder.CreateAnd(bits, half_sign - 1);

  // The highest exponents are made to meet, so that infinity and NaN stay what they are.
  Value* raised = builder.CreateOr(builder.CreateShl(magnitude, extra_bits), 2 * bias_difference);
  Value* normal = builder.CreateFMul(lanes.as_float(raised), lanes.real(0x1p-112));
  Value* subnormal = builder.CreateFSub(lanes.as_float(builder.CreateOr(magnitude, subnormal_base_bits)),
                                        lanes.real(subnormal_base));
  Value* result = builder.CreateSelect(builder.CreateICmpSLT(magnitude, lanes.word(half_smallest_normal)),
                                       subnormal, normal);
  Value* sign = builder.CreateShl(builder.CreateXor(bits, magnitude), 16);
  return lanes.as_float(builder.CreateOr(bits_of(builder, result), sign));
}

Value* soft_float_to_half(Builder& builder, Value* single) {
  const Lanes lanes(builder, single);
  Value* bits = bits_of(builder, single);
  Value* magnitude = lanes.at_most(lanes.as_float(builder.CreateAnd(bits, ~float_sign)), range_end);

  // Just under half of the last bit is added, and for an odd number the rest of it.
  Value* is_odd = builder.CreateAnd(builder.CreateLShr(bits, extra_bits), 1);
  Value* addend = builder.CreateAdd(is_odd, lanes.word((1 << (extra_bits - 1)) - 1 - bias_difference));
  Value* normal = builder.CreateLShr(builder.CreateAdd(bits_of(builder, magnitude), addend), extra_bits);
  Value* subnormal = builder.CreateXor(
      bits_of(builder, builder.CreateFAdd(magnitude, lanes.real(subnormal_base))), subnormal_base_bits);
  Value* result =
      builder.CreateSelect(builder.CreateFCmpOLT(magnitude, lanes.real(smallest_normal)), subnormal, normal);
  result = builder.CreateSelect(builder.CreateFCmpUNO(single, single), lanes.word(half_quiet_nan), result);
  result = builder.CreateOr(result, builder.CreateAnd(builder.CreateLShr(bits, 16), half_sign));
  return builder.CreateBitCast(builder.CreateTrunc(result, lanes.words()->getWithNewBitWidth(16)),
                               single->getType()->getWithNewType(builder.getHalfTy()));
}

Value* soft_round_like_half(Builder& builder, Value* single) {
  const Lanes lanes(builder, single);
  Value* bits = bits_of(builder, single);
  Value* power = lanes.as_float(builder.CreateAnd(bits, float_exponent));
  power = lanes.at_most(lanes.at_least(power, smallest_normal), range_end);

  // A sum with this has just the bits of a half.
  Value* rounder = builder.CreateFMul(power, lanes.real(1 << extra_bits));
  Value* magnitude = lanes.as_float(builder.CreateAnd(bits, ~float_sign));
  Value* result = builder.CreateFSub(builder.CreateFAdd(magnitude, rounder), rounder);
  // The first product overflows where a half does.
  result = builder.CreateFMul(builder.CreateFMul(result, lanes.real(0x1p112)), lanes.real(0x1p-112));
  return lanes.as_float(builder.CreateOr(bits_of(builder, result), builder.CreateAnd(bits, float_sign)));
}

}  // namespace tandem::compiler::builtins
