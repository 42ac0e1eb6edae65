// IEEE 754 single precision, built from cells: rounded to nearest even, with denormals.
#pragma once

#include <llvm/ADT/FloatingPointMode.h>

#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

Bits build_float_add(Bits a, Bits b);
Bits build_float_multiply(Bits a, Bits b);
Bits build_float_multiply_add(Bits a, Bits b, Bits c);
Bits build_float_divide(Bits a, Bits b);
Bits build_float_root(Bits a);
Bits build_float_round(Bits a, llvm::RoundingMode mode);
Bits build_float_from_integer(Bits a, bool is_signed, llvm::RoundingMode mode);
Bits build_float_to_integer(Bits a, unsigned width, bool is_signed);

}  // namespace tandem::rtl
