// The native_ functions: about 21 good bits, no subnormal results, and no care for huge angles.
// The half_ functions must hold their bound over the whole range, which the full ones do at little more cost.

#include "math/exponential.h"
#include "math/logarithm.h"

BUILTIN T native_divide(T x, T y) { return x / y; }
BUILTIN T native_recip(T x) { return 1 / x; }
BUILTIN T native_sqrt(T x) { return square_root(x); }
BUILTIN T native_rsqrt(T x) { return 1 / square_root(x); }

// 2^(n - 1) * 2^(r + 1): at the limits the first factor is zero, or the product infinite.
BUILTIN T native_exp2(T x) {
  x = at_most(at_least(x, 1 - EXPONENT_BIAS), EXPONENT_BIAS + 1);
  const T rounder = ROUNDER + (EXPONENT_BIAS - 1);
  const T rounded = x + rounder;
  const T r = x - (rounded - rounder);
  return from_bits(bits(rounded) << FRACTION_BITS) * muladd(POLYNOMIAL(native_exp2_terms, r), r, 2);
}

BUILTIN T native_exp(T x) { return native_exp2(x * (T)M_LOG2E); }
BUILTIN T native_exp10(T x) { return native_exp2(x * (T)(M_LN10 / M_LN2)); }

BUILTIN T native_log2(T x) {
  const LogArgument a = split(x);
  return muladd(a.f, POLYNOMIAL(native_log2_terms, a.f), a.e);
}

BUILTIN T native_log(T x) { return native_log2(x) * (T)M_LN2; }
BUILTIN T native_log10(T x) { return native_log2(x) * (T)(M_LN2 / M_LN10); }
BUILTIN T native_powr(T x, T y) { return native_exp2(y * native_log2(x)); }

// x = n * pi + rest
typedef struct {
  T rest;
  T sign;  // of (-1)^n
} HalfTurns;

HELPER HalfTurns reduce(T x) {
  const T rounded = muladd(x, (T)M_1_PI, ROUNDER);
  const T n = rounded - ROUNDER;
  const T rest = muladd(n, -pi_parts[1], muladd(n, -pi_parts[0], x));
  // Huge angles get a meaningless result, but a bounded one.
  return (HalfTurns){limited(rest, 1.6f), from_bits(bits(rounded) << (BITS - 1))};
}

HELPER T sine(T r) { return muladd(r * (r * r), POLYNOMIAL(native_sin_terms, r * r), r); }
HELPER T cosine(T r) { return muladd(r * r, POLYNOMIAL(native_cos_terms, r * r), 1); }

BUILTIN T native_sin(T x) { return times_sign_of(sine(reduce(x).rest), reduce(x).sign); }
BUILTIN T native_cos(T x) { return times_sign_of(cosine(reduce(x).rest), reduce(x).sign); }
BUILTIN T native_tan(T x) { return sine(reduce(x).rest) / cosine(reduce(x).rest); }

BUILTIN T half_divide(T x, T y) { return x / y; }
BUILTIN T half_recip(T x) { return 1 / x; }
BUILTIN T half_sqrt(T x) { return square_root(x); }
BUILTIN T half_rsqrt(T x) { return 1 / square_root(x); }
BUILTIN T half_exp(T x) { return exp(x); }
BUILTIN T half_exp2(T x) { return exp2(x); }
BUILTIN T half_exp10(T x) { return exp10(x); }
BUILTIN T half_log(T x) { return log(x); }
BUILTIN T half_log2(T x) { return log2(x); }
BUILTIN T half_log10(T x) { return log10(x); }
BUILTIN T half_powr(T x, T y) { return powr(x, y); }
BUILTIN T half_sin(T x) { return sin(x); }
BUILTIN T half_cos(T x) { return cos(x); }
BUILTIN T half_tan(T x) { return tan(x); }

// pow under -cl-fast-relaxed-math, where the result for a negative x and a fractional y is undefined.
BUILTIN T __tandem_relaxed_pow(T x, T y) {
  const T result = exp2(y * log2(magnitude(x)));
  const bool is_odd = y - 2 * round_down(0.5f * y) == 1;
  return y == 0 ? 1 : times_sign_of(result, is_odd ? x : 1);
}
