// The float functions that a GPU has instructions for.

#include "real.h"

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

// x log2 e is split into its rounded value and a rest, which is so small that 2^rest is 1 + rest ln 2.
// Where the result is zero or infinite, the rest must not make a NaN of it.
BUILTIN T exp(T x) {
  const T high = (T)M_LOG2E;
  const T low = (T)(M_LOG2E - (double)(T)M_LOG2E);
  const T power = x * high;
  const T rest = muladd(x, low, muladd(x, high, -power));
  const T result = approximate_exp2(power);
  return power < 128 && power > -160 ? muladd(result, rest * (T)M_LN2, result) : result;
}
