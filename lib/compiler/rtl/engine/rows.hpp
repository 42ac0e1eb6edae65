// Work-items that each walk a row of their own would evict each other's pages at every step, if more rows
// were under way than a cache holds. How long a row is shows only in a launch, so the logic works it out and
// tandem_dispatch.v acts on it. No result depends on that.
#pragma once

#include "compiler/rtl/engine/memories.hpp"

namespace tandem::rtl {

constexpr unsigned row_share_width = 16;

// What a row takes of the cache that it crowds most: a steady value, in units of which `room_for_rows` are
// there for each lane. None if the kernel has no such rows.
Bits row_share(Trace& trace, const std::vector<EngineMemory>& memories);
unsigned room_for_rows(const Trace& trace);

}  // namespace tandem::rtl
