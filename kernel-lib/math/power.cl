// Powers and roots. x^y is e^(y ln x), with the logarithm and the product in extended precision.

#include "math/exponential.h"
#include "math/logarithm.h"

HELPER Pair log_of_magnitude(T x) { return precise_log(magnitude(x)); }

// Exact, though a float has too few bits for an int.
HELPER Pair to_pair(int n) { return BITS == 32 ? ordered_sum((T)(n & ~0xff), (T)(n & 0xff)) : (Pair){n, 0}; }

BUILTIN T powr(T x, T y) { return exp_of_pair(product(precise_log(x), y)); }

// `result` is |x|^y, or a NaN where that is indeterminate.
HELPER T pow_with_special_cases(T result, T x, T y) {
  const bool is_integer = nearest_integer(y) == y;  // an infinite y counts as an even integer
  const bool is_odd = is_integer && nearest_integer(0.5f * y) != 0.5f * y;
  result = magnitude(x) == 1 && is_integer ? 1 : result;
  result = is_odd ? times_sign_of(result, x) : result;
  result = x < 0 && x > -INFINITE && !is_integer ? NOT_A_NUMBER : result;
  return x == 1 || y == 0 ? 1 : result;
}

BUILTIN T pow(T x, T y) {
  T result = exp_of_pair(product(log_of_magnitude(x), y));
  if (RARELY(has_sign(x) || is_nan(result))) result = pow_with_special_cases(result, x, y);
  return result;
}

BUILTIN T pown(T x, int n) {
  const T result = exp_of_pair(product(log_of_magnitude(x), to_pair(n)));
  const T with_sign = times_sign_of(result, n & 1 ? x : 1);
  return n == 0 ? 1 : with_sign;
}

BUILTIN T rootn(T x, int n) {
  const Pair divisor = to_pair(n);
  const T y = 1 / divisor.high;
  const T y_low = muladd(-y, divisor.low, residual(1, y, divisor.high)) * y;
  const T result = exp_of_pair(product(log_of_magnitude(x), (Pair){y, y_low}));
  const T with_sign = times_sign_of(result, n & 1 ? x : 1);
  return n == 0 || (x < 0 && !(n & 1)) ? NOT_A_NUMBER : with_sign;
}

BUILTIN T sqrt(T x) { return square_root(x); }
BUILTIN T rsqrt(T x) { return 1 / square_root(x); }

// Turns a relative error d in y = a^(-1/3) into about 12 d^4.
HELPER T refine_inverse_cbrt(T y, T a) {
  const T h = muladd(-a * y, y * y, 1);
  return muladd(y * h, muladd(muladd((T)(14.0 / 81), h, (T)(2.0 / 9)), h, (T)(1.0 / 3)), y);
}

BUILTIN T cbrt(T x) {
  // Moves away from both ends of the range.
  const bool is_small = magnitude(x) < 1;
  const T a = magnitude(x) * (is_small ? 0x1p54f : 0x1p-54f);

  // The bits of a number are nearly its logarithm, so a third of them gives a root within 3.5%.
  const int third = (int)((float)(int)(bits(a) >> (BITS - 32)) * (1.0f / 3));
  const int origin = (int)((4.0 / 3 * EXPONENT_BIAS - 0.066) * (1 << (FRACTION_BITS - (BITS - 32))));
  T y = refine_inverse_cbrt(from_bits((U)(origin - third) << (BITS - 32)), a);
  if (BITS == 64) y = refine_inverse_cbrt(y, a);

  const T estimate = a * y * y;
  const T root = muladd(muladd(-estimate * estimate, estimate, a), y * y * (T)(1.0 / 3), estimate);
  const T result = with_sign_of(root * (is_small ? 0x1p-18f : 0x1p18f), x);
  return a > 0 && a < INFINITE ? result : x;
}

BUILTIN T hypot(T x, T y) {
  const T larger = at_least(magnitude(x), magnitude(y));
  const T up = BY_TYPE(0x1p90f, 0x1p600);
  const bool is_huge = larger > BY_TYPE(0x1p50f, 0x1p400);
  const bool is_tiny = larger < BY_TYPE(0x1p-50f, 0x1p-400);
  const T factor = is_huge ? 1 / up : is_tiny ? up : 1;
  const T inverse = is_huge ? up : is_tiny ? 1 / up : 1;
  const T a = x * factor;
  const T b = y * factor;
  const T result = square_root(muladd(a, a, b * b)) * inverse;
  return magnitude(x) == INFINITE || magnitude(y) == INFINITE ? INFINITE : result;
}
