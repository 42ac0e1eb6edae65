// Conversions between half and float, as the CPU devices make them.
#pragma once

#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

Bits half_to_float(Bits half);
Bits float_to_half(Bits single);  // to nearest even

}  // namespace tandem::rtl
