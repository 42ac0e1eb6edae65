#include "devices/cpu/tiling.hpp"

#include <algorithm>

#include "binary/cpu_abi.hpp"
#include "devices/cpu/work.hpp"

namespace tandem::cpu {
namespace {

constexpr size_t preferred_group_items = 256;
constexpr size_t groups_per_thread = 4;

// Zero if there is none.
size_t largest_divisor(size_t size, size_t limit, size_t multiple) {
  size_t divisor = std::min(size, limit) / multiple * multiple;
  while (divisor > 0 && size % divisor != 0) divisor -= multiple;
  return divisor;
}

size_t choose_width(size_t size, size_t limit, bool must_divide) {
  if (const size_t whole_vectors = largest_divisor(size, limit, item_granule)) return whole_vectors;
  const size_t divisor = largest_divisor(size, limit, 1);
  const bool is_poor = divisor < item_granule && size > limit && limit >= item_granule;
  return is_poor && !must_divide ? limit / item_granule * item_granule : divisor;
}

void count_tiles(Tiling& tiling) {
  for (size_t d = 0; d < 3; ++d) tiling.count[d] = divide_up(tiling.global[d], tiling.tile[d]);
}

}  // namespace

Size3 choose_group_size(const Size3& global, size_t limit, unsigned threads, bool must_divide,
                        size_t required_sub_group) {
  const uint64_t items = uint64_t{global[0]} * global[1] * global[2];
  // Fewer items than a vector per thread: each may be a long task of its own, so spread them.
  const uint64_t least = std::min<uint64_t>(item_granule, divide_up(items, threads));
  const uint64_t share = threads == 1 ? items : std::max(least, items / (groups_per_thread * threads));
  limit = std::min<uint64_t>({limit, preferred_group_items, std::max<uint64_t>(share, required_sub_group)});

  const size_t whole_sub_groups =
      required_sub_group ? largest_divisor(global[0], limit, required_sub_group) : 0;
  Size3 group{choose_width(global[0], limit, must_divide), 1, 1};
  if (whole_sub_groups && group[0] % required_sub_group != 0) group[0] = whole_sub_groups;
  group[1] = largest_divisor(global[1], limit / group[0], 1);
  group[2] = largest_divisor(global[2], limit / (group[0] * group[1]), 1);
  return group;
}

Size3 Tiling::position_of(uint64_t unit) const {
  Size3 position{};
  for (const unsigned d : order) {
    if (unit < count[d]) {
      position[d] = unit;
      break;
    }
    position[d] = unit % count[d];
    unit /= count[d];
  }
  return position;
}

Tiling tile_into_groups(const Size3& global, const Size3& group) {
  Tiling tiling{global, group};
  count_tiles(tiling);
  return tiling;
}

Tiling tile_into_boxes(const Size3& global, const std::array<uint32_t, 3>& step, size_t strip_width,
                       unsigned threads) {
  Tiling tiling{global, {step[0], step[1], step[2]}};
  if (global[1] > step[1] || global[2] > step[2]) {
    tiling.order = global[1] > step[1] ? std::array{1U, 2U, 0U} : std::array{2U, 1U, 0U};
    tiling.tile[0] = round_up(divide_up(global[0], divide_up(global[0], strip_width)), step[0]);
  }
  count_tiles(tiling);
  if (threads == 1) return tiling;

  while (tiling.units() < groups_per_thread * threads && tiling.tile[0] > step[0]) {
    tiling.tile[0] = round_up(tiling.tile[0] / 2, step[0]);
    count_tiles(tiling);
  }
  // An idle thread costs more than a part-filled step. Vectors run along x, so that is cut last.
  for (const unsigned d : {2U, 1U, 0U}) {
    while (tiling.units() < threads && tiling.tile[d] > 1) {
      tiling.tile[d] /= 2;
      count_tiles(tiling);
    }
  }
  return tiling;
}

}  // namespace tandem::cpu
