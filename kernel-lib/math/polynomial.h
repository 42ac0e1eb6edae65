// Evaluates the polynomials of coefficients.h, and rounds without a conversion.
#pragma once

#include "math/coefficients.h"
#include "real.h"

// Horner's rule has the fewest operations. Its latency is hidden by running several vectors at a time.
HELPER T horner(T x, constant T* coefficients, int count) {
  T sum = coefficients[count - 1];
#pragma unroll
  for (int i = count - 2; i >= 0; --i) sum = muladd(sum, x, coefficients[i]);
  return sum;
}

#define POLYNOMIAL(coefficients, x) horner(x, coefficients, sizeof coefficients / sizeof(T))

// Adding this rounds a small number to an integer, which is then also found in the low bits of the sum.
#define ROUNDER BY_TYPE(0x1.8p23f, 0x1.8p52)
