// Whether values of OpenCL's vector types stay whole, side by side as in memory, or are split into
// one scalar for each component.
#pragma once

#include "compiler/analysis/shapes.hpp"
#include "compiler/cpu/vectorize/vector_unit.hpp"

namespace tandem::compiler {

struct VectorLayout {
  bool keeps_vectors;
  double doubt = 0;  // from 0, where there is no choice, to 1, where both look the same
};

// Whole vectors need no shuffles at loads and stores and fewer work-items to fill a register,
// but leave lanes idle in all scalar arithmetic.
// Either is sound: each component sees the same operations.
VectorLayout choose_layout(const Flow& flow, const VectorUnit& unit);

// As many work-items as fill a register.
unsigned natural_width(const Flow& flow, const VectorUnit& unit);

}  // namespace tandem::compiler
