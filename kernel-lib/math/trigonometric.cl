// sin, cos, sincos and tan, and their forms in half turns.

#include "math/trigonometric.h"

// Below this, subtracting multiples of pi/2 in a few parts keeps all the bits that a rest can need.
HELPER T subtraction_limit(void) { return BITS == 64 || __tandem_has_fma() ? 0x1p17f : 0x1p12f; }

HELPER Angle reduce_by_subtraction(T a) {
  const T rounded = muladd(a, (T)M_2_PI, ROUNDER);
  const T n = rounded - ROUNDER;
  T fused = a;
  for (int i = 0; i < 3; ++i) fused = __builtin_elementwise_fma(n, -half_pi[i], fused);
  T unfused = a;
  for (int i = 0; i < 4; ++i) unfused -= n * half_pi_parts[i];
  return (Angle){bits(rounded), __tandem_has_fma() ? fused : unfused};
}

// A word of 2/pi, starting `shift` bits into the word `index`.
HELPER U two_over_pi_at(uint index, uint shift) {
  return __builtin_elementwise_fshl(two_over_pi[index], two_over_pi[index + 1], (U)shift);
}

// Payne and Hanek's method: multiplies by just those bits of 2/pi that decide the quadrant and the rest.
HELPER Angle reduce_by_multiplication(T a) {
  const U significand = (bits(a) & FRACTION_MASK) | (FRACTION_MASK + 1);
  const uint position = (uint)(bits(a) >> FRACTION_BITS) - (EXPONENT_BIAS + FRACTION_BITS) + (BITS - 2);
  const uint index = position / BITS;
  const U middle = two_over_pi_at(index + 1, position);
  const U carried = mul_hi(significand, two_over_pi_at(index + 2, position));
  const U low = significand * middle + carried;
  const U high = significand * two_over_pi_at(index, position) + mul_hi(significand, middle) + (low < carried);

  // The two words count quarter turns, with two bits before the point. Three pieces convert exactly.
  const U quarters = (high + (SIGN_MASK >> 2)) >> (BITS - 2);
  const int spare = BITS - FRACTION_BITS - 1;
  const T first = (I)(high - (quarters << (BITS - 2))) >> spare;
  const T second = (I)(__builtin_elementwise_fshr(high, low, (U)spare) >> spare);
  const T third = (I)(low & (((U)1 << 2 * spare) - 1));
  Pair turns = ordered_sum(first * power_of_two(spare + 2 - BITS), second * power_of_two(2 * spare + 2 - 2 * BITS));
  turns.low += third * power_of_two(2 - 2 * BITS);

  const Pair rest = product(turns, (Pair){half_pi[0], half_pi[1]});
  return (Angle){quarters, rest.high + rest.low + (a - a)};  // infinity gives a NaN
}

// The angle |x|.
HELPER Angle from_radians(T x) {
  Angle angle = reduce_by_subtraction(magnitude(x));
  if (RARELY(magnitude(x) > subtraction_limit())) angle = reduce_by_multiplication(magnitude(x));
  return angle;
}

BUILTIN T sin(T x) { return times_sign_of(sine(from_radians(x)), x); }
BUILTIN T cos(T x) { return cosine(from_radians(x)); }

BUILTIN T sincos(T x, private T* cos_x) {
  const Angle angle = from_radians(x);
  *cos_x = cosine(angle);
  return times_sign_of(sine(angle), x);
}

BUILTIN T tan(T x) {
  const Angle angle = from_radians(x);
  const T s = sine_of_rest(angle.rest);
  const T c = cosine_of_rest(angle.rest);
  const bool is_odd = angle.quarters & 1;
  return times_sign_of((is_odd ? -c : s) / (is_odd ? s : c), x);
}

BUILTIN T sinpi(T x) { return sin_pi(x); }
BUILTIN T cospi(T x) { return cos_pi(x); }
BUILTIN T tanpi(T x) { return sin_pi(x) / cos_pi(x); }
