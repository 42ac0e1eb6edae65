// Taking numbers apart into fraction and exponent, and putting them together.
#pragma once

#include "real.h"

typedef struct {
  T fraction;  // at least 1/2 and below 1 in magnitude; zero, infinity and NaN stay, with exponent 0
  int exponent;
} Decomposed;

HELPER Decomposed decompose(T x) {
  const bool is_subnormal = magnitude(x) < SMALLEST_NORMAL;
  const U normal = bits(x * (is_subnormal ? 0x1p64f : 1));
  const int exponent = (int)((normal & ~SIGN_MASK) >> FRACTION_BITS) - (EXPONENT_BIAS - 1) - (is_subnormal ? 64 : 0);
  const T fraction = from_bits((normal & (SIGN_MASK | FRACTION_MASK)) | bits(0.5f));
  const bool is_regular = x != 0 && is_finite(x);
  return (Decomposed){is_regular ? fraction : x, is_regular ? exponent : 0};
}

HELPER int within(int n, int limit) { return __builtin_elementwise_min(__builtin_elementwise_max(n, -limit), limit); }

// x * 2^n. Only the last product rounds.
HELPER T times_power_of_two(T x, int n) {
  const Decomposed parts = decompose(x);
  const int exponent = within(parts.exponent + within(n, 4 * EXPONENT_BIAS), EXPONENT_BIAS + 64);
  return parts.fraction * power_of_two(exponent >> 1) * power_of_two(exponent - (exponent >> 1));
}
