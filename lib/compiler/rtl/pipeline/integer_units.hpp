// Integer operations that are too large for one cell, built from cells.
#pragma once

#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

struct Division {
  Bits quotient;
  Bits remainder;
};

struct Normalised {
  Bits value;  // with its highest bit set, unless it is zero
  Bits shift;
};

// Operands and results have one width.
Bits build_sum(std::vector<Bits> terms);
Bits build_product(Bits a, Bits b);
Division build_unsigned_division(Bits dividend, Bits divisor);
Division build_signed_division(Bits dividend, Bits divisor);
Bits build_leading_zeros(Bits a);
Bits build_count_ones(Bits a);

Normalised normalise(Bits a);

}  // namespace tandem::rtl
