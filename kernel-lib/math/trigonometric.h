// An angle as whole quarter turns and a rest within about pi/4, and its sine and cosine.
#pragma once

#include "math/pair.h"
#include "math/polynomial.h"

typedef struct {
  U quarters;  // only the low two bits count
  T rest;
} Angle;

HELPER T sine_of_rest(T r) { return muladd(r * (r * r), POLYNOMIAL(sin_terms, r * r), r); }
HELPER T cosine_of_rest(T r) { return muladd(r * r, POLYNOMIAL(cos_terms, r * r), 1); }

HELPER T sine(Angle angle) {
  const T of_even = sine_of_rest(angle.rest);
  const T of_odd = cosine_of_rest(angle.rest);
  return times_sign_of(angle.quarters & 1 ? of_odd : of_even, from_bits(angle.quarters << (BITS - 2)));
}

HELPER T cosine(Angle angle) { return sine((Angle){angle.quarters + 1, angle.rest}); }

// The angle pi * |x|. Every step but the last is exact.
HELPER Angle from_half_turns(T x) {
  const T a = muladd(-2, round_down(0.5f * magnitude(x)), magnitude(x));
  const T rounded = muladd(2, a, ROUNDER);
  const T r = muladd(-0.5f, rounded - ROUNDER, a);
  return (Angle){bits(rounded), muladd(r, 2 * half_pi[0], r * (2 * half_pi[1]))};
}

// Adding zero makes the zeros positive.
HELPER T sin_pi(T x) { return times_sign_of(sine(from_half_turns(x)) + 0, x); }
HELPER T cos_pi(T x) { return cosine(from_half_turns(x)) + 0; }
