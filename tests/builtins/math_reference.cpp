#include "builtins/math_reference.hpp"

#include <cmath>
#include <numbers>

namespace tandem::test {
namespace {

constexpr Exact pi = std::numbers::pi_v<Exact>;

Exact sin_pi(Exact x) {
  Exact a = fmodl(fabsl(x), 2);
  const Exact sign = copysignl(1, a > 1 ? -x : x);
  if (a >= 1) a -= 1;
  return sign * sinl(pi * fminl(a, 1 - a));
}

Exact cos_pi(Exact x) {
  const Exact a = fabsl(remainderl(x, 2));
  return a < 0.25 ? cosl(pi * a) : sinl(pi * (0.5 - a));
}

Exact powr(Exact x, Exact y) {
  const bool is_indeterminate = (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return x < 0 || std::isunordered(x, y) || is_indeterminate ? NAN : powl(fabsl(x), y);
}

Exact rootn(Exact x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  return copysignl(powl(fabsl(x), 1.0L / n), n % 2 == 0 ? 1 : x);
}

// The specification sets no limit, and near the zeros on the negative axis we promise none.
Exact lgamma_or_zero(Exact x) { return x < -2 && x > -20 ? 0 : lgammal(x); }

}  // namespace

#define REFERENCE(value) \
  []([[maybe_unused]] Exact a, [[maybe_unused]] Exact b, [[maybe_unused]] int c) -> Exact { return value; }
#define UNARY(name, ulps) {#name, #name "(a)", ulps, REFERENCE(name##l(a))}
#define BINARY(name, ulps) {#name, #name "(a, b)", ulps, REFERENCE(name##l(a, b))}

const std::vector<MathFunction>& math_functions() {
  static const std::vector<MathFunction> functions = {
      UNARY(acos, 4),
      UNARY(acosh, 4),
      UNARY(asin, 4),
      UNARY(asinh, 4),
      UNARY(atan, 5),
      UNARY(atanh, 5),
      UNARY(cbrt, 2),
      UNARY(ceil, 0),
      UNARY(cos, 4),
      UNARY(cosh, 4),
      UNARY(erf, 16),
      UNARY(erfc, 16),
      UNARY(exp, 3),
      UNARY(exp2, 3),
      UNARY(exp10, 3),
      UNARY(expm1, 3),
      UNARY(fabs, 0),
      UNARY(floor, 0),
      UNARY(log, 3),
      UNARY(log2, 3),
      UNARY(log10, 3),
      UNARY(log1p, 2),
      UNARY(logb, 0),
      UNARY(rint, 0),
      UNARY(round, 0),
      UNARY(sin, 4),
      UNARY(sinh, 4),
      UNARY(tan, 5),
      UNARY(tanh, 5),
      UNARY(tgamma, 16),
      UNARY(trunc, 0),
      BINARY(atan2, 6),
      BINARY(copysign, 0),
      BINARY(fmod, 0),
      BINARY(hypot, 4),
      BINARY(pow, 16),
      BINARY(remainder, 0),
      {"acospi", "acospi(a)", 5, REFERENCE(acosl(a) / pi)},
      {"asinpi", "asinpi(a)", 5, REFERENCE(asinl(a) / pi)},
      {"atanpi", "atanpi(a)", 5, REFERENCE(atanl(a) / pi)},
      {"atan2pi", "atan2pi(a, b)", 6, REFERENCE(atan2l(a, b) / pi)},
      {"cospi", "cospi(a)", 4, REFERENCE(cos_pi(a))},
      {"sinpi", "sinpi(a)", 4, REFERENCE(sin_pi(a))},
      {"tanpi", "tanpi(a)", 6, REFERENCE(sin_pi(a) / cos_pi(a))},
      {"sincos", "sincos(a, &whole)", 4, REFERENCE(sinl(a))},
      {"sincos_second", "sincos(a, &whole), whole", 4, REFERENCE(cosl(a))},
      {"modf", "modf(a, &whole)", 0, REFERENCE(modfl(a, &b))},
      {"frexp", "frexp(a, &n)", 0, REFERENCE(frexpl(a, &c))},
      {"lgamma", "a < -2 && a > -20 ? 0 : lgamma(a)", 64, REFERENCE(lgamma_or_zero(a))},
      {"rsqrt", "rsqrt(a)", 2, REFERENCE(1 / sqrtl(a))},
      {"powr", "powr(a, b)", 16, REFERENCE(powr(a, b))},
      {"pown", "pown(a, c)", 16, REFERENCE(powl(a, c))},
      {"rootn", "rootn(a, c)", 16, REFERENCE(rootn(a, c))},
      {"ldexp", "ldexp(a, c)", 0, REFERENCE(ldexpl(a, c))},
  };
  return functions;
}

}  // namespace tandem::test
