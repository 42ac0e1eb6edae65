#include "compiler/rtl/engine/halves.hpp"

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

constexpr unsigned fraction_bits = 10;  // of a half
constexpr unsigned extra_bits = 13;     // in a float's fraction
constexpr int bias_difference = 127 - 15;
constexpr int half_infinity = 0x7c00;
constexpr int half_quiet_nan = 0x7e00;

}  // namespace

Bits half_to_float(Bits half) {
  const Bits field = slice(half, fraction_bits, 5);
  const Bits significand = concat({low(half, fraction_bits), any(field)});
  const Bits zeros = low(half->graph->make(Op::leading_zeros, 16, {append_zeros(significand, 5)}), 4);
  const Bits exponent =
      zero_extend(field | zero_extend(is_zero(field), 5), 8) + bias_difference - zero_extend(zeros, 8);
  return concat(
      {append_zeros(low(significand << zeros, fraction_bits), extra_bits),
       (exponent & sign_extend(any(significand), 8)) | sign_extend(equal(field, like(field, -1)), 8),
       sign_of(half)});
}

Bits float_to_half(Bits single) {
  const Bits field = slice(single, fraction_bits + extra_bits, 8);
  const auto is_below = [&](int limit) { return less_unsigned(field, like(field, limit)); };
  const Bits is_denormal = is_below(bias_difference + 1);
  const Bits significand = concat({slice(single, extra_bits - 1, fraction_bits + 1), like(is_denormal, 1)});
  const Bits shift = low(like(field, bias_difference + 1) - field, 4) & sign_extend(is_denormal, 4);
  const Bits kept = significand >> shift;
  const Bits sticky = any(low(single, extra_bits - 1)) | any(significand & ~(like(significand, -1) << shift));
  const Bits rounded = concat({slice(kept, 1, fraction_bits),
                               low(field - bias_difference, 5) & sign_extend(~is_denormal, 5)}) +
                       zero_extend(bit(kept, 0) & (sticky | bit(kept, 1)), 15);
  const Bits is_nan = less_unsigned(like(low(single, 31), 0x7f800000), low(single, 31));
  const Bits beyond = select(is_nan, like(rounded, half_quiet_nan), like(rounded, half_infinity));
  const Bits within = select(is_below(bias_difference - fraction_bits), like(rounded, 0), rounded);
  return concat({select(is_below(bias_difference + 31), within, beyond), sign_of(single)});
}

}  // namespace tandem::rtl
