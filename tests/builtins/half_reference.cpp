#include "builtins/half_reference.hpp"

#include <algorithm>
#include <cmath>

namespace tandem::test {

Exact finite_half_value(unsigned bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const int fraction = static_cast<int>(bits & 1023);
  const Exact size = exponent == 0 ? ldexpl(fraction, -24) : ldexpl(1024 + fraction, exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

Exact half_value(uint16_t bits) {
  if ((bits & 0x7c00) != 0x7c00) return finite_half_value(bits);
  return copysignl((bits & 1023) == 0 ? INFINITY : NAN, finite_half_value(bits));
}

uint16_t nearest_half(Exact value) {
  if (std::isnan(value)) return 0x7e00;
  const Exact size = fminl(fabsl(value), 0x1p16L);
  const int exponent = std::max(ilogbl(size), -14);
  const int bits = (exponent + 14) * 1024 + static_cast<int>(rintl(ldexpl(size, 10 - exponent)));
  return bits | (std::signbit(value) ? 0x8000 : 0);
}

}  // namespace tandem::test
