// How a launch's range becomes blocks and grids.
#pragma once

#include <cstdint>

#include "core/command.hpp"

namespace tandem::cuda {

inline constexpr size_t max_block_depth = 64;
inline constexpr Size3 max_grid_blocks{INT32_MAX, 65535, 65535};

// Work-groups of at most `limit` work-items that keep the multiprocessors busy. They divide the range if they
// must, or if that costs little.
Size3 choose_group(const Size3& global, size_t limit, unsigned multiprocessors, bool must_divide);

// For code that ignores groups, whose blocks may reach beyond the range. A good shape of the user's is kept.
Size3 choose_free_block(const Range& range, unsigned multiprocessors, bool walks_columns);

// Blocks of one size that one grid can hold, along one dimension.
struct Stretch {
  size_t first_block = 0;
  size_t blocks = 0;  // zero past the end of the range
  size_t block_size = 0;
  size_t items = 0;
};

// Unless blocks may overhang, a smaller last one is a stretch of its own.
Stretch stretch_from(size_t first_block, size_t global, size_t block_size, size_t max_blocks,
                     bool may_overhang);

}  // namespace tandem::cuda
