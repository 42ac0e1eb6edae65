// The format of the floating type T, and the operations that are single instructions.
// Code uses these rather than the builtins of other files, so that each function is optimised whole.
#pragma once

#include "types.h"

#if BITS == 32
#define BY_TYPE(for_float, for_double) ((T)(for_float))
#define FRACTION_BITS 23
#define EXPONENT_BIAS 127
#else
#define BY_TYPE(for_float, for_double) ((T)(for_double))
#define FRACTION_BITS 52
#define EXPONENT_BIAS 1023
#endif

#define SIGN_MASK ((U)1 << (BITS - 1))
#define FRACTION_MASK (((U)1 << FRACTION_BITS) - 1)
#define SMALLEST_NORMAL BY_TYPE(FLT_MIN, DBL_MIN)
#define INFINITE ((T)__builtin_inff())
#define NOT_A_NUMBER ((T)__builtin_nanf(""))

HELPER U bits(T x) { return __builtin_astype(x, U); }
HELPER T from_bits(U x) { return __builtin_astype(x, T); }

HELPER T magnitude(T x) { return __builtin_elementwise_abs(x); }
HELPER T with_sign_of(T x, T sign) { return __builtin_elementwise_copysign(x, sign); }
HELPER T times_sign_of(T x, T sign) { return from_bits(bits(x) ^ (bits(sign) & SIGN_MASK)); }
HELPER T square_root(T x) { return __builtin_elementwise_sqrt(x); }
HELPER T nearest_integer(T x) { return __builtin_elementwise_rint(x); }
HELPER T round_down(T x) { return __builtin_elementwise_floor(x); }

HELPER bool is_nan(T x) { return x != x; }
HELPER bool is_finite(T x) { return magnitude(x) < INFINITE; }
HELPER bool has_sign(T x) { return (I)bits(x) < 0; }

// Both give `x` if either operand is a NaN.
HELPER T at_most(T x, T limit) { return limit < x ? limit : x; }
HELPER T at_least(T x, T limit) { return limit > x ? limit : x; }

// Fused where the processor can. Nothing else in the library is contracted.
HELPER T muladd(T a, T b, T c) {
#pragma clang fp contract(on)
  return a * b + c;
}

// For a normal result.
HELPER T power_of_two(int exponent) { return from_bits((U)(exponent + EXPONENT_BIAS) << FRACTION_BITS); }
