// asin, acos, atan and atan2, in radians and in half turns.

#include "math/polynomial.h"

// A unit of angle. Right angles are added in the unit, so that they are exact in half turns.
typedef struct {
  T radian;
  T right_angle;
  T right_angle_low;  // what rounding took from it
} Unit;

#define RADIANS ((Unit){1, half_pi[0], half_pi[1]})
#define HALF_TURNS ((Unit){(T)M_1_PI, 0.5f, 0})

HELPER T complement(T angle, Unit unit) { return unit.right_angle - (angle - unit.right_angle_low); }

// asin |x| up to 1/2. Above it, half of acos |x|, which is asin sqrt((1 - |x|) / 2).
HELPER T small_arcsine(T x, Unit unit) {
  const T a = magnitude(x);
  const T rest = muladd(-0.5f, a, 0.5f);
  const T root = square_root(rest);
  const T square = a * a;
  const T z = a > 0.5f ? rest : square;
  const T s = a > 0.5f ? root : a;
  return muladd(s * z, POLYNOMIAL(asin_terms, z), s) * unit.radian;
}

HELPER T arcsine(T x, Unit unit) {
  const T small = small_arcsine(x, unit);
  const T large = unit.right_angle + muladd(-2, small, unit.right_angle_low);
  return with_sign_of(magnitude(x) > 0.5f ? large : small, x);
}

HELPER T arccosine(T x, Unit unit) {
  const T small = with_sign_of(small_arcsine(x, unit), x);
  const T near_ends = muladd(2, small, x < 0 ? 2 * unit.right_angle : 0);
  const T near_zero = unit.right_angle - small;
  return magnitude(x) > 0.5f ? near_ends : near_zero;
}

// For t from 0 to 1.
HELPER T small_arctangent(T t, Unit unit) {
  return muladd(t * (t * t), POLYNOMIAL(atan_terms, t * t), t) * unit.radian;
}

HELPER T arctangent(T x, Unit unit) {
  const T a = magnitude(x);
  const T small = small_arctangent(at_most(a, 1 / a), unit);
  const T large = complement(small, unit);
  return with_sign_of(a > 1 ? large : small, x);
}

HELPER T direction(T y, T x, Unit unit) {
  const T across = magnitude(x);
  const T up = magnitude(y);
  const bool is_steep = up > across;
  T angle = small_arctangent((is_steep ? across : up) / (is_steep ? up : across), unit);
  const T on_diagonal = up == 0 ? 0 : 0.5f * unit.right_angle;  // where the quotient may be a NaN
  angle = up == across ? on_diagonal : angle;
  const T from_vertical = complement(angle, unit);
  angle = is_steep ? from_vertical : angle;
  const T from_left = 2 * unit.right_angle - angle;
  return with_sign_of(has_sign(x) ? from_left : angle, y);
}

BUILTIN T asin(T x) { return arcsine(x, RADIANS); }
BUILTIN T acos(T x) { return arccosine(x, RADIANS); }
BUILTIN T atan(T x) { return arctangent(x, RADIANS); }
BUILTIN T atan2(T y, T x) { return direction(y, x, RADIANS); }

BUILTIN T asinpi(T x) { return arcsine(x, HALF_TURNS); }
BUILTIN T acospi(T x) { return arccosine(x, HALF_TURNS); }
BUILTIN T atanpi(T x) { return arctangent(x, HALF_TURNS); }
BUILTIN T atan2pi(T y, T x) { return direction(y, x, HALF_TURNS); }
