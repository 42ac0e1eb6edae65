// tgamma and lgamma: a recurrence for small arguments, Stirling's series for large ones, and for negative
// ones the reflection gamma(-a) = -pi / (a sin(pi a) gamma(a)).

#include "math/exponential.h"
#include "math/logarithm.h"
#include "math/trigonometric.h"

#define STIRLING_FROM 8

// gamma(a) = rising / (1 + excess), from 1/2 to STIRLING_FROM. Between -1/2 and 1/2 that is gamma(1 + a).
typedef struct {
  T rising;
  T excess;
} Recurrence;

HELPER Recurrence recur(T a) {
  const T n = nearest_integer(a);
  const T f = a - n;
  T rising = 1;
#pragma unroll
  for (int k = 1; k < STIRLING_FROM; ++k) {
    const T factor = f + k;
    rising *= k < n ? factor : 1;
  }
  return (Recurrence){rising, f * POLYNOMIAL(reciprocal_gamma_terms, f)};
}

// ln gamma(a) = (a - 1/2) (ln a - 1) + (ln 2pi - 1) / 2 + 1/12a - ...
HELPER Pair stirling(T a) {
  const Pair log = precise_log(a);
  const Pair leading = product((Pair){log.high - 1, log.low}, a - 0.5f);
  const T r = 1 / a;
  const Pair rest = {muladd(r, POLYNOMIAL(stirling_terms, r * r), (T)0.41893853320467274178), 0};
  return is_finite(leading.high) ? ordered_sum(leading, rest) : (Pair){leading.high, 0};
}

HELPER bool is_pole(T x) { return x <= 0 && nearest_integer(x) == x; }

BUILTIN T tgamma(T x) {
  const bool is_reflected = x < -0.5f;
  const T a = is_reflected ? -x : x;
  const T reflection = (T)M_PI / (a * sin_pi(x));

  const Recurrence parts = recur(a);
  const T gamma = parts.rising / ((1 + parts.excess) * (a <= 0.5f ? a : 1));
  const T small = is_reflected ? reflection / gamma : gamma;

  // Two square roots: the reflection may be normal where 1 / gamma(a) is not.
  const Pair log = stirling(at_most(a, 200));
  const T half_power = is_reflected ? -0.5f : 0.5f;
  const T root = exp_of_pair((Pair){log.high * half_power, log.low * half_power});
  const T large = (is_reflected ? reflection : 1) * root * root;

  const T result = a < STIRLING_FROM ? small : large;
  return (is_pole(x) && x != 0) || is_nan(x) ? NOT_A_NUMBER : result;
}

BUILTIN T lgamma_r(T x, private int* sign) {
  const bool is_reflected = x < -0.5f;
  const T a = is_reflected ? -x : x;
  const T sine = sin_pi(x);

  const Recurrence parts = recur(a);
  const T log_rising = natural_log(a <= 0.5f ? magnitude(a) : parts.rising);
  const T small = (a <= 0.5f ? -log_rising : log_rising) - log_of_one_plus(parts.excess);
  const Pair large = stirling(a);
  const T direct = a < STIRLING_FROM ? small : large.high + large.low;
  const T reflected = -natural_log(magnitude(a * sine) * (T)M_1_PI) - direct;

  *sign = is_pole(x) || is_nan(x) ? 0 : x < 0 && sine < 0 ? -1 : 1;
  return is_pole(x) || !is_finite(x) ? magnitude(x) + INFINITE : is_reflected ? reflected : direct;
}

BUILTIN T lgamma(T x) {
  int sign;
  return lgamma_r(x, &sign);
}
