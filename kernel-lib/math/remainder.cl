// fmod, remainder and remquo, which are exact.

#include "math/decompose.h"
#include "math/pair.h"

// Each step of the long division yields this many bits of the quotient, so that one step is usual.
#define STEP_BITS (BITS == 32 ? 20 : 28)

typedef struct {
  uint quotient;  // its low bits
  T rest;
} Division;

// |x| / |y|, truncated.
HELPER Division divide(T x, T y) {
  const Decomposed dividend = decompose(magnitude(x));
  const Decomposed divisor = decompose(magnitude(y));
  const bool is_defined = is_finite(x) && magnitude(y) > 0;
  const bool divides = is_defined && magnitude(x) >= magnitude(y);

  uint quotient = 0;
  T rest = dividend.fraction;
  int remaining = divides ? dividend.exponent - divisor.exponent : 0;
  do {
    const int step = __builtin_elementwise_min(remaining, STEP_BITS);
    rest *= power_of_two(step);
    const T digit = round_down(rest / divisor.fraction);  // right, or one too large
    const Pair multiple = exact_product(digit, divisor.fraction);
    rest = rest - multiple.high - multiple.low;
    quotient = (quotient << step) + (int)(divides ? digit : 0) - (rest < 0);
    rest += rest < 0 ? divisor.fraction : 0;
    remaining -= step;
  } while (remaining > 0);

  rest = times_power_of_two(rest, divisor.exponent);
  return (Division){divides ? quotient : 0, divides ? rest : is_defined ? magnitude(x) : NOT_A_NUMBER};
}

BUILTIN T fmod(T x, T y) { return with_sign_of(divide(x, y).rest, x); }

BUILTIN T remquo(T x, T y, private int* quotient) {
  const Division division = divide(x, y);
  const T shortfall = magnitude(y) - division.rest;
  const bool rounds_up = shortfall < division.rest || (shortfall == division.rest && (division.quotient & 1));
  const int low_bits = (division.quotient + rounds_up) & 0x7f;
  *quotient = has_sign(x) == has_sign(y) ? low_bits : -low_bits;
  return times_sign_of(rounds_up ? -shortfall : division.rest, x);
}

BUILTIN T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}
