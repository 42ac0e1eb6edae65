// The math functions that depend on the format of half. The others round the result of their float forms.

#include "builtin.h"

BUILTIN half fabs(half x) { return __builtin_elementwise_abs(x); }
BUILTIN half copysign(half x, half y) { return __builtin_elementwise_copysign(x, y); }

BUILTIN half nan(ushort code) { return as_half((ushort)(0x7e00 | (code & 0x3ff))); }

// The product is exact in float. The sum's last bit is made to record whether it is inexact, so that rounding it
// again gives the right half.
BUILTIN half fma(half a, half b, half c) {
  const float product = (float)a * (float)b;
  const float sum = product + (float)c;
  const float from_c = sum - product;
  const float lost = (product - (sum - from_c)) + ((float)c - from_c);
  const int toward_zero = as_int(sum) + ((as_int(sum) ^ as_int(lost)) >> 31);
  return (half)(__builtin_islessgreater(lost, 0.0f) ? as_float(toward_zero | 1) : sum);
}

BUILTIN float fract(float x, private float* whole);

BUILTIN half fract(half x, private half* whole) {
  float wide;
  const float fraction = fract((float)x, &wide);
  *whole = (half)wide;
  return (half)(fraction > 0x1.ffcp-1f ? 0x1.ffcp-1f : fraction);
}

BUILTIN half nextafter(half x, half y) {
  const half neighbour = as_half((short)(as_short(x) + ((x < y) == (x > 0) ? 1 : -1)));
  half result = x == 0 ? copysign(0x1p-24h, y) : neighbour;
  result = x == y ? y : result;
  return x != x || y != y ? nan((ushort)0) : result;
}
