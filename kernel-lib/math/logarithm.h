// ln x = e * ln 2 + ln(1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
#pragma once

#include "math/pair.h"
#include "math/polynomial.h"

typedef struct {
  T e;
  T f;
} LogArgument;

HELPER LogArgument split_normal(T x) {
  const U offset = bits(x) - bits((T)M_SQRT1_2);
  return (LogArgument){(int)((I)offset >> FRACTION_BITS), from_bits(bits(x) - (offset & ~FRACTION_MASK)) - 1};
}

// `result` if x is positive and finite, and otherwise what any logarithm of x is.
HELPER T logarithm_or_special(T result, T x) {
  result = x < INFINITE ? result : x;
  result = x < 0 ? NOT_A_NUMBER : result;
  return x == 0 ? -INFINITE : result;
}

// For any x: where the logarithm is not finite, e is that logarithm, and f is still finite.
HELPER LogArgument split(T x) {
  LogArgument a = split_normal(x);
  if (RARELY(bits(x) - bits(SMALLEST_NORMAL) >= bits(INFINITE) - bits(SMALLEST_NORMAL))) {
    a = split_normal(x * 0x1p64f);
    a.e = logarithm_or_special(a.e - 64, x);
  }
  return a;
}

// ln(1 + f) - f
HELPER T log_excess(T f) {
#if BITS == 32
  return f * f * POLYNOMIAL(log_terms, f);
#else
  // A polynomial in f would be three times as long as this one in s, where ln(1 + f) = 2 atanh s.
  const T s = f / (2 + f);
  const T half_square = 0.5f * f * f;
  return muladd(s, muladd(s * s, POLYNOMIAL(atanh_terms, s * s), half_square), -half_square);
#endif
}

HELPER T natural_log(T x) {
  const LogArgument a = split(x);
  return muladd(a.e, (T)M_LN2, a.f + log_excess(a.f));
}

// What rounding 1 + x lost comes back through the derivative.
HELPER T log_of_one_plus(T x) {
  const T sum = 1 + x;
  const LogArgument a = split_normal(sum);
  const T lost = (x - (sum - 1)) / sum;
  const T small = muladd(a.e, ln2_parts[1], lost) + log_excess(a.f);
  return logarithm_or_special(muladd(a.e, ln2_parts[0], a.f) + small, sum);
}

// ln x with as many extra bits as a power needs: about 5 in float and 10 in double.
HELPER Pair precise_log(T x) {
  const LogArgument a = split(x);
  const Pair divisor = ordered_sum(2, a.f);
  const T reciprocal = 1 / divisor.high;
  const T s = a.f * reciprocal;
  const T s_low = muladd(-s, divisor.low, residual(a.f, s, divisor.high)) * reciprocal;
  const T z = s * s;

  // ln(1 + f) = 2 atanh s = 2s + 2s^3/3 + ..., and its derivative, which carries s_low, is 2 + 2s^2 + ...
  Pair sum = ordered_sum(a.e * ln2_parts[0], 2 * s);
  sum.low += muladd(a.e, ln2_parts[1], s_low * muladd(z, muladd(z, 2, 2), 2));
#if BITS == 32
  sum.low = muladd(s * z, POLYNOMIAL(atanh_terms, z), sum.low);
#else
  const Pair cube = product(exact_product(s, s), s);
  const Pair factor = {two_thirds[0], muladd(z, POLYNOMIAL(atanh_later_terms, z), two_thirds[1])};
  sum = ordered_sum(sum, product(cube, ordered_sum(factor.high, factor.low)));
#endif
  sum = ordered_sum(sum.high, sum.low);
  return (Pair){is_finite(a.e) ? sum.high : a.e, sum.low};
}
