// The functions of a number's sign, exponent and bits.

#include "math/decompose.h"

BUILTIN T fabs(T x) { return magnitude(x); }
BUILTIN T copysign(T x, T y) { return with_sign_of(x, y); }

BUILTIN T ldexp(T x, int n) { return times_power_of_two(x, n); }

BUILTIN T frexp(T x, private int* exponent) {
  const Decomposed parts = decompose(x);
  *exponent = parts.exponent;
  return parts.fraction;
}

BUILTIN int ilogb(T x) {
  int result = decompose(x).exponent - 1;
  result = x == 0 ? FP_ILOGB0 : result;
  result = is_finite(x) ? result : INT_MAX;
  return is_nan(x) ? FP_ILOGBNAN : result;
}

BUILTIN T logb(T x) {
  const T exponent = decompose(x).exponent - 1;
  const T unless_zero = is_finite(x) ? exponent : magnitude(x);
  return x == 0 ? -INFINITE : unless_zero;
}

BUILTIN T nan(U code) { return from_bits(bits(NOT_A_NUMBER) | (code & FRACTION_MASK)); }

BUILTIN T nextafter(T x, T y) {
  const T neighbour = from_bits(bits(x) + ((x < y) == (x > 0) ? 1 : -1));
  T result = x == 0 ? with_sign_of(from_bits(1), y) : neighbour;
  result = x == y ? y : result;
  return is_nan(x) || is_nan(y) ? NOT_A_NUMBER : result;
}
