// The integer functions.

#include "types.h"

BUILTIN T min(T x, T y) { return __builtin_elementwise_min(x, y); }
BUILTIN T max(T x, T y) { return __builtin_elementwise_max(x, y); }
BUILTIN T clamp(T x, T low, T high) { return min(max(x, low), high); }

BUILTIN U abs(T x) { return x < 0 ? -(U)x : (U)x; }
BUILTIN U abs_diff(T x, T y) { return (U)max(x, y) - (U)min(x, y); }

BUILTIN T add_sat(T x, T y) { return __builtin_elementwise_add_sat(x, y); }
BUILTIN T sub_sat(T x, T y) { return __builtin_elementwise_sub_sat(x, y); }

BUILTIN T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }
BUILTIN T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }

BUILTIN T clz(T x) { return __builtin_clzg((U)x, BITS); }
BUILTIN T ctz(T x) { return __builtin_ctzg((U)x, BITS); }
BUILTIN T popcount(T x) { return __builtin_elementwise_popcount(x); }
BUILTIN T rotate(T x, T count) { return __builtin_elementwise_fshl(x, x, count); }

#if BITS < 64

#define WIDER_char short
#define WIDER_uchar ushort
#define WIDER_short int
#define WIDER_ushort uint
#define WIDER_int long
#define WIDER_uint ulong
typedef JOIN(WIDER_, TYPE) Wider;

BUILTIN Wider upsample(T high, U low) { return (Wider)((ulong)high << BITS | low); }

BUILTIN T mul_hi(T x, T y) { return (T)((Wider)x * y >> BITS); }

BUILTIN T mad_sat(T x, T y, T z) {
  const Wider exact = (Wider)x * y + z;
  return (T)__builtin_elementwise_min(__builtin_elementwise_max(exact, (Wider)lowest()), (Wider)highest());
}

#else

// By halves, which vector units can multiply.
BUILTIN T mul_hi(T x, T y) {
  const U x_low = (uint)x;
  const U y_low = (uint)y;
  const T first = (x >> 32) * y_low + (x_low * y_low >> 32);
  const T second = x_low * (y >> 32) + (uint)first;
  return (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
}

BUILTIN T mad_sat(T x, T y, T z) {
  const U low = (U)x * (U)y + (U)z;
  const T high = mul_hi(x, y) + (low < (U)z) - (z < 0);
  const T limit = high < 0 ? lowest() : highest();
  return high == (T)(-((T)low < 0)) ? (T)low : limit;
}

#endif

BUILTIN T mad_hi(T x, T y, T z) { return (U)mul_hi(x, y) + (U)z; }

#if BITS == 32
BUILTIN T mul24(T x, T y) { return (U)x * (U)y; }
BUILTIN T mad24(T x, T y, T z) { return (U)x * (U)y + (U)z; }
#endif
