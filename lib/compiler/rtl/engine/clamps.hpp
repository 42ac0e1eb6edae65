// Finds the reads of a stencil that clamps its indices to the edge, as in p[clamp(x + 1, 0, last)]. They are
// no constant apart, but never further than without the clamp, so one window still holds them all.
#pragma once

#include "compiler/rtl/engine/trace.hpp"

namespace tandem::rtl {

// Sets `clamped` if the access is such a read.
void find_clamp(Access& access, const Trace& trace, LinearForms& forms);

}  // namespace tandem::rtl
