// Mappings of released buffers, kept for the next ones. Programs that make temporary buffers at each step
// would otherwise spend more time in page faults than in kernels.
#pragma once

#include <cstddef>

namespace tandem {

inline constexpr size_t mapping_granule = 64 << 10;

// Sizes are multiples of the granule. These take no lock, so a fork cannot interrupt them.
void* take_spare_mapping(size_t bytes);  // null if there is none of that size
void keep_or_unmap(void* mapping, size_t bytes);
void unmap_spare_mappings();

}  // namespace tandem
