// The geometric functions, for vectors V of WIDTH elements.

#include "real.h"

#if WIDTH == 1
typedef T V;
#else
typedef JOIN(TYPE, WIDTH) V;
#endif

BUILTIN T dot(V p, V q) {
#if WIDTH == 1
  return p * q;
#else
  T sum = p[0] * q[0];
  for (int i = 1; i < WIDTH; ++i) sum = muladd(p[i], q[i], sum);
  return sum;
#endif
}

#if WIDTH >= 3
// Not fused, so that the product of parallel vectors is zero and swapping them only changes the sign.
BUILTIN V cross(V p, V q) {
  V result = 0;
  result.xyz = p.yzx * q.zxy - p.zxy * q.yzx;
  return result;
}
#endif

// Whether a sum of squares neither overflowed nor lost bits to underflow.
HELPER bool is_in_range(T squares) { return squares >= BY_TYPE(0x1p-100f, 0x1p-960) && squares < INFINITE; }

// The factor that brings a vector's sum of squares into range, and its inverse.
HELPER T rescaling(bool up) { return up ? BY_TYPE(0x1p100f, 0x1p600) : BY_TYPE(0x1p-100f, 0x1p-600); }

BUILTIN T length(V p) {
#if WIDTH == 1
  return magnitude(p);
#else
  const T squares = dot(p, p);
  if (RARELY(!is_in_range(squares))) {
    p *= rescaling(squares < 1);
    return square_root(dot(p, p)) * rescaling(!(squares < 1));
  }
  return square_root(squares);
#endif
}

BUILTIN T distance(V p, V q) { return length(p - q); }

HELPER T inverse_length(V p) { return 1 / square_root(dot(p, p)); }

HELPER V normalize_out_of_range(V p, bool is_tiny) {
  const V scaled = p * rescaling(is_tiny);
  const T squares = dot(scaled, scaled);
  if (squares == 0) return p;
  if (squares == INFINITE) {  // only the infinite elements count
    const V unit = __builtin_elementwise_copysign(__builtin_elementwise_abs(p) == INFINITE ? (V)1 : (V)0, p);
    return unit * inverse_length(unit);
  }
  // Scaling down comes last, or the small elements of a huge vector would be lost.
  return is_tiny ? scaled * inverse_length(scaled) : p * inverse_length(scaled) * rescaling(false);
}

BUILTIN V normalize(V p) {
  if (RARELY(!is_in_range(dot(p, p)))) return normalize_out_of_range(p, dot(p, p) < 1);
  return p * inverse_length(p);
}

#if BITS == 32
BUILTIN T fast_length(V p) { return square_root(dot(p, p)); }
BUILTIN T fast_distance(V p, V q) { return fast_length(p - q); }

BUILTIN V fast_normalize(V p) {
  const T squares = dot(p, p);
  return p * (1 / square_root(squares < SMALLEST_NORMAL ? 1 : squares));
}
#endif
