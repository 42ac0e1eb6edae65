// The float functions that a GPU has instructions for.

#include "math/logarithm.h"

__attribute__((const)) float approximate_exp2(float) __asm("llvm.nvvm.ex2.approx.f32");
__attribute__((const)) float approximate_log2(float) __asm("llvm.nvvm.lg2.approx.f");
__attribute__((const)) float flushed_exp2(float) __asm("llvm.nvvm.ex2.approx.ftz.f32");
__attribute__((const)) float flushed_log2(float) __asm("llvm.nvvm.lg2.approx.ftz.f");
__attribute__((const)) float flushed_sin(float) __asm("llvm.nvvm.sin.approx.ftz.f");
__attribute__((const)) float flushed_cos(float) __asm("llvm.nvvm.cos.approx.ftz.f");
__attribute__((const)) float flushed_sqrt(float) __asm("llvm.nvvm.sqrt.approx.ftz.f");
__attribute__((const)) float flushed_rsqrt(float) __asm("llvm.nvvm.rsqrt.approx.ftz.f");
__attribute__((const)) float flushed_recip(float) __asm("llvm.nvvm.rcp.approx.ftz.f");

BUILTIN T native_recip(T x) { return flushed_recip(x); }
BUILTIN T native_divide(T x, T y) { return x * flushed_recip(y); }
BUILTIN T native_sqrt(T x) { return flushed_sqrt(x); }
BUILTIN T native_rsqrt(T x) { return flushed_rsqrt(x); }
BUILTIN T native_exp2(T x) { return flushed_exp2(x); }
BUILTIN T native_exp(T x) { return flushed_exp2(x * (T)M_LOG2E); }
BUILTIN T native_exp10(T x) { return flushed_exp2(x * (T)(M_LN10 / M_LN2)); }
BUILTIN T native_log2(T x) { return flushed_log2(x); }
BUILTIN T native_log(T x) { return flushed_log2(x) * (T)M_LN2; }
BUILTIN T native_log10(T x) { return flushed_log2(x) * (T)(M_LN2 / M_LN10); }
BUILTIN T native_powr(T x, T y) { return flushed_exp2(y * flushed_log2(x)); }
BUILTIN T native_sin(T x) { return flushed_sin(x); }
BUILTIN T native_cos(T x) { return flushed_cos(x); }
BUILTIN T native_tan(T x) { return flushed_sin(x) * flushed_recip(flushed_cos(x)); }

// Under -cl-fast-relaxed-math. Unlike the native ones, they keep denormals.
BUILTIN T __tandem_relaxed_exp(T x) { return approximate_exp2(x * (T)M_LOG2E); }
BUILTIN T __tandem_relaxed_log2(T x) { return approximate_log2(x); }
BUILTIN T __tandem_relaxed_log(T x) { return approximate_log2(x) * (T)M_LN2; }

// The instruction is within 2 ulp.
BUILTIN T exp2(T x) { return approximate_exp2(x); }

// 2^n 2^rest, where 2^n is a normal number. The product overflows or becomes denormal where it must.
BUILTIN T exp(T x) {
  const T high = (T)M_LOG2E;
  const T low = (T)(M_LOG2E - (double)(T)M_LOG2E);
  const T zero = 0x1.8p23f + 127;  // a sum with it has n's biased exponent in its last bits
  const T sum = __builtin_fminf(__builtin_fmaxf(muladd(x, high, zero), zero - 126), zero + 127);
  const T rest = muladd(x, low, muladd(x, high, zero - sum));
  return flushed_exp2(rest) * from_bits(bits(sum) << FRACTION_BITS);
}

// With no branch, so that several can overlap. The instruction is right wherever the result is not finite.
BUILTIN T log(T x) {
  const bool is_tiny = x < SMALLEST_NORMAL;
  const T normal = is_tiny ? x * 0x1p32f : x;
  const LogArgument a = split_normal(normal);
  const T result = muladd(is_tiny ? a.e - 32 : a.e, (T)M_LN2, a.f + log_excess(a.f));
  return bits(normal) - 1 < bits(INFINITE) - 1 ? result : flushed_log2(normal);
}
