// Multiply-add, extremes, and rounding to integers.

#include "real.h"

BUILTIN T fma(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }
BUILTIN T mad(T a, T b, T c) { return muladd(a, b, c); }

// In this order they are one instruction when y is a constant.
BUILTIN T fmin(T x, T y) { return is_nan(y) ? x : at_most(y, x); }
BUILTIN T fmax(T x, T y) { return is_nan(y) ? x : at_least(y, x); }

BUILTIN T minmag(T x, T y) {
  const T otherwise = magnitude(y) < magnitude(x) ? y : fmin(x, y);
  return magnitude(x) < magnitude(y) ? x : otherwise;
}

BUILTIN T maxmag(T x, T y) {
  const T otherwise = magnitude(y) > magnitude(x) ? y : fmax(x, y);
  return magnitude(x) > magnitude(y) ? x : otherwise;
}

BUILTIN T fdim(T x, T y) { return x <= y ? 0 : x - y; }

BUILTIN T floor(T x) { return round_down(x); }
BUILTIN T ceil(T x) { return __builtin_elementwise_ceil(x); }
BUILTIN T trunc(T x) { return __builtin_elementwise_trunc(x); }
BUILTIN T rint(T x) { return nearest_integer(x); }

HELPER T just_below(T x) { return from_bits(bits(x) - 1); }

BUILTIN T round(T x) { return trunc(x + with_sign_of(just_below(0.5f), x)); }

BUILTIN T modf(T x, private T* whole) {
  *whole = trunc(x);
  return with_sign_of(magnitude(x) == INFINITE ? 0 : x - trunc(x), x);
}

BUILTIN T fract(T x, private T* whole) {
  *whole = floor(x);
  const T fraction = at_most(x - floor(x), just_below(1));
  return x == 0 || magnitude(x) == INFINITE ? with_sign_of(0, x) : fraction;
}
