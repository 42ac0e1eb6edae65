// The common functions.

#include "real.h"

BUILTIN T min(T x, T y) { return at_most(x, y); }
BUILTIN T max(T x, T y) { return at_least(x, y); }

// A NaN gives way to the other operand, as in fmin(fmax(x, low), high).
BUILTIN T clamp(T x, T low, T high) {
  const T raised = is_nan(low) ? x : at_least(low, x);
  return is_nan(high) ? raised : at_most(high, raised);
}

BUILTIN T degrees(T radians) { return radians * (T)(180 / M_PI); }
BUILTIN T radians(T degrees) { return degrees * (T)(M_PI / 180); }

BUILTIN T mix(T x, T y, T a) { return muladd(y - x, a, x); }

BUILTIN T step(T edge, T x) { return x < edge ? 0 : 1; }

BUILTIN T smoothstep(T edge0, T edge1, T x) {
  const T t = clamp((x - edge0) / (edge1 - edge0), (T)0, (T)1);
  return t * t * muladd(-2, t, 3);
}

BUILTIN T sign(T x) {
  const T result = x == 0 ? x : with_sign_of(1, x);
  return is_nan(x) ? 0 : result;
}
