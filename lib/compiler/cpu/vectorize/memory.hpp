// Widens plain loads and stores.
#pragma once

#include "compiler/cpu/vectorize/access_groups.hpp"
#include "compiler/cpu/vectorize/values.hpp"
#include "compiler/cpu/vectorize/vector_unit.hpp"

namespace tandem::compiler {

// Whether records side by side have such gaps that an access for each lane is quicker than wide ones.
bool is_too_sparse(const AccessGroup& group, const VectorUnit& unit, bool is_masked);

// Changes only what an active lane names. Besides that, it touches only local memory, and reads between such
// bytes and at the start of their object.
void widen_accesses(const AccessGroup& group, const Mask& mask, const VectorUnit& unit, TileValues& values);

}  // namespace tandem::compiler
