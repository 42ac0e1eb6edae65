// Synthesis merges neighbouring cells, which in a small pipeline may save half of them.
#pragma once

#include "compiler/rtl/pipeline/schedule.hpp"

namespace tandem::rtl {

// Not for the parts of an engine, whose figures are fitted to the plain count.
CellCounts merged_area(const Schedule& schedule);

}  // namespace tandem::rtl
