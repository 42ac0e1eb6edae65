// Halves on the host, as their bits.
#pragma once

#include <cstdint>

#include "builtins/math_reference.hpp"

namespace tandem::test {

// Takes the highest exponent as one more of the finite ones.
Exact finite_half_value(unsigned bits);

Exact half_value(uint16_t bits);
uint16_t nearest_half(Exact value);

}  // namespace tandem::test
