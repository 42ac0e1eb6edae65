// e^x = 2^n * e^r, with n the integer nearest to x / ln 2.
#pragma once

#include "math/pair.h"
#include "math/polynomial.h"

// Past this, e^x is zero or infinite with room to spare.
#define EXP_LIMIT BY_TYPE(110, 760)

// Leaves n in a sum's low bits with the bias of two exponents.
#define EXP_ROUNDER (ROUNDER + 2 * EXPONENT_BIAS)

HELPER T limited(T x, T limit) { return at_most(at_least(x, -limit), limit); }

// x * 2^n, where `rounded` is n + EXP_ROUNDER. Two factors reach subnormal and infinite results.
HELPER T scale(T x, T rounded) {
  const U first = bits(rounded) >> 1;
  const U second = bits(rounded) - first;
  return x * from_bits(first << FRACTION_BITS) * from_bits(second << FRACTION_BITS);
}

HELPER T minus_ln2_times(T n, T x) { return muladd(n, -ln2_parts[1], muladd(n, -ln2_parts[0], x)); }

HELPER T exp_reduced(T r) { return muladd(muladd(POLYNOMIAL(exp_terms, r), r, 1), r, 1); }

// e^x * 2^shift, which is finite for a little longer than e^x.
HELPER T shifted_exp(T x, int shift) {
  x = limited(x, EXP_LIMIT);
  const T rounded = muladd(x, (T)M_LOG2E, EXP_ROUNDER + shift);
  return scale(exp_reduced(minus_ln2_times(rounded - (EXP_ROUNDER + shift), x)), rounded);
}

// The low part is ignored where the result is zero or infinite: it may be a NaN there.
HELPER T exp_of_pair(Pair x) {
  const T high = limited(x.high, EXP_LIMIT);
  const T low = high == x.high ? x.low : 0;
  const T rounded = muladd(high, (T)M_LOG2E, EXP_ROUNDER);
  return scale(exp_reduced(minus_ln2_times(rounded - EXP_ROUNDER, high) + low), rounded);
}

// e^x - 1 = 2^n * (e^r - 1) + (2^n - 1), for x from -40 to just past overflow, and not tiny.
// It works with halves, since 2^n may overflow when the result does not.
HELPER T exp_minus_one(T x) {
  const T rounder = ROUNDER + (EXPONENT_BIAS - 1);
  const T rounded = muladd(x, (T)M_LOG2E, rounder);
  const T r = minus_ln2_times(rounded - rounder, x);
  const T half_power = from_bits(bits(rounded) << FRACTION_BITS);
  return 2 * muladd(half_power, muladd(r * r, POLYNOMIAL(exp_terms, r), r), half_power - 0.5f);
}
