// exp, exp2, exp10 and expm1.

#include "math/exponential.h"

BUILTIN T exp(T x) { return shifted_exp(x, 0); }

BUILTIN T exp2(T x) {
  x = limited(x, BY_TYPE(160, 1100));
  const T rounded = x + EXP_ROUNDER;
  const T r = x - (rounded - EXP_ROUNDER);
  return scale(muladd(POLYNOMIAL(exp2_terms, r), r, 1), rounded);
}

BUILTIN T exp10(T x) {
  x = limited(x, BY_TYPE(50, 330));
  const T rounded = muladd(x, (T)(M_LN10 / M_LN2), EXP_ROUNDER);
  const T n = rounded - EXP_ROUNDER;
  const T r = muladd(n, -log10_2_parts[1], muladd(n, -log10_2_parts[0], x));
  return scale(muladd(POLYNOMIAL(exp10_terms, r), r, 1), rounded);
}

BUILTIN T expm1(T x) {
  const T result = exp_minus_one(at_most(at_least(x, -40), BY_TYPE(89, 710)));
  return magnitude(x) < 0x1p-60f ? x : result;
}
