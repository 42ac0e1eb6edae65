// The hyperbolic functions and their inverses.

#include "math/exponential.h"
#include "math/logarithm.h"

// Above this, 1 is nothing beside a square.
#define LARGE 0x1p28f

BUILTIN T sinh(T x) {
  const T a = magnitude(x);
  const T half_exp = shifted_exp(a, -1);
  const T large = half_exp - 0.25f / half_exp;
  const T small = muladd(a * (a * a), POLYNOMIAL(sinh_terms, a * a), a);
  return with_sign_of(a < 1 ? small : large, x);
}

BUILTIN T cosh(T x) {
  const T half_exp = shifted_exp(magnitude(x), -1);
  return half_exp + 0.25f / half_exp;
}

BUILTIN T tanh(T x) {
  const T t = exp_minus_one(2 * at_most(magnitude(x), 20));
  const T result = with_sign_of(t / (t + 2), x);
  return magnitude(x) < 0x1p-60f ? x : result;
}

// ln(1 + t) for a moderate x, and otherwise ln 2x.
HELPER T log_of_sum_with_root(T x, T t) {
  return log_of_one_plus(x > LARGE ? x - 1 : t) + (x > LARGE ? (T)M_LN2 : 0);
}

BUILTIN T asinh(T x) {
  const T a = magnitude(x);
  return with_sign_of(log_of_sum_with_root(a, a + a * a / (1 + square_root(muladd(a, a, 1)))), x);
}

BUILTIN T acosh(T x) {
  const T t = x - 1;
  const T result = log_of_sum_with_root(x, t + square_root(muladd(t, t, 2 * t)));
  return x < 1 ? NOT_A_NUMBER : result;
}

BUILTIN T atanh(T x) {
  const T a = magnitude(x);
  const T result = with_sign_of(0.5f * log_of_one_plus(2 * a / (1 - a)), x);
  return a > 1 ? NOT_A_NUMBER : result;
}
