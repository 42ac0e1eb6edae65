// Numbers with twice the precision of T, as unevaluated sums.
#pragma once

#include "real.h"

typedef struct {
  T high;
  T low;  // far smaller
} Pair;

HELPER T upper_half(T x) { return from_bits(bits(x) & (~(U)0 << (FRACTION_BITS / 2 + 1))); }

// c - a * b without the product's rounding error, for a product close to c.
HELPER T residual(T c, T a, T b) {
  const T a_high = upper_half(a);
  const T a_low = a - a_high;
  const T b_high = upper_half(b);
  const T b_low = b - b_high;
  const T by_halves = c - a_high * b_high - a_high * b_low - a_low * b_high - a_low * b_low;
  const T fused = __builtin_elementwise_fma(-a, b, c);
  return __tandem_has_fma() ? fused : by_halves;
}

HELPER Pair exact_product(T a, T b) { return (Pair){a * b, -residual(a * b, a, b)}; }

// Exact if `larger` is zero or has at least the exponent of `smaller`.
HELPER Pair ordered_sum(T larger, T smaller) {
  const T sum = larger + smaller;
  return (Pair){sum, smaller - (sum - larger)};
}

HELPER Pair ordered_sum(Pair larger, Pair smaller) {
  const Pair sum = ordered_sum(larger.high, smaller.high);
  return (Pair){sum.high, sum.low + (larger.low + smaller.low)};
}

HELPER Pair product(Pair a, T b) {
  const Pair leading = exact_product(a.high, b);
  return (Pair){leading.high, muladd(a.low, b, leading.low)};
}

HELPER Pair product(Pair a, Pair b) {
  const Pair most = product(a, b.high);
  return (Pair){most.high, muladd(a.high, b.low, most.low)};
}
