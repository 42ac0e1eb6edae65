// Widens plain loads and stores.
#pragma once

#include "compiler/cpu/vectorize/access_groups.hpp"
#include "compiler/cpu/vectorize/values.hpp"
#include "compiler/cpu/vectorize/vector_unit.hpp"

namespace tandem::compiler {

// Touches no byte below the lowest or above the highest that an active lane names, and writes no other.
void widen_accesses(const AccessGroup& group, const Mask& mask, const VectorUnit& unit, TileValues& values);

}  // namespace tandem::compiler
