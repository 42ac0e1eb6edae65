// Cutting a range of work-items into work-groups, or into boxes for a kernel that ignores groups.
#pragma once

#include <array>
#include <cstdint>

#include "core/command.hpp"

namespace tandem::cpu {

// Wide in x, a multiple of 16 where it can be, and small enough to give every thread several groups.
// Whole sub-groups of a required size come before all that.
Size3 choose_group_size(const Size3& global, size_t limit, unsigned threads, bool must_divide,
                        size_t required_sub_group = 0);

// Tiles of one size, cut short at the range's far edges. They are numbered along `order[0]`, `order[1]` and
// `order[2]`, but those along the last come only after a band of the others, not after all.
struct Tiling {
  // Tiles with consecutive numbers, side by side along order[0].
  struct Run {
    Size3 start;
    size_t length;
  };

  Size3 global{};
  Size3 tile{};
  Size3 count{};
  std::array<unsigned, 3> order{0, 1, 2};
  unsigned bands = 1;

  uint64_t units() const { return uint64_t{count[0]} * count[1] * count[2]; }
  Run run_from(uint64_t unit) const;
};

Tiling tile_into_groups(const Size3& global, const Size3& group);

using Step = std::array<uint32_t, 3>;

// That of the lanes, which most likely runs along memory.
unsigned lane_dimension(const Step& step);
// Whether the width of the strips could matter.
bool has_strips(const Size3& global, const Step& step);

// Tiles that are as small as `step` allows along order[0], where neighbours merge into one box. A range of
// several rows gives each thread a band of whole rows. That is walked in strips of about `strip_width` along
// `lanes`, so that what the rows share stays in the cache.
Tiling tile_into_boxes(const Size3& global, const Step& step, unsigned lanes, size_t strip_width,
                       unsigned threads);

}  // namespace tandem::cpu
