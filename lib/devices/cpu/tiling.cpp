#include "devices/cpu/tiling.hpp"

#include <algorithm>

#include "binary/cpu_abi.hpp"
#include "devices/cpu/work.hpp"

namespace tandem::cpu {
namespace {

constexpr size_t preferred_group_items = 256;
constexpr size_t groups_per_thread = 4;
constexpr size_t narrowest_strip = 64;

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

Tiling::Run Tiling::run_from(uint64_t unit) const {
  const auto [inner, middle, outer] = order;
  const uint64_t rows = uint64_t{count[inner]} * count[middle];
  uint64_t row = unit;
  Size3 start{};
  uint64_t length = rows - unit;
  if (count[outer] > 1) {
    uint64_t band_rows = divide_up(rows, bands);
    const uint64_t first_row = unit / count[outer] / band_rows * band_rows;
    band_rows = std::min(band_rows, rows - first_row);
    unit -= first_row * count[outer];
    start[outer] = unit / band_rows;
    row = first_row + unit % band_rows;
    length = first_row + band_rows - row;
  }
  start[middle] = row < count[inner] ? 0 : row / count[inner];
  start[inner] = row - uint64_t{start[middle]} * count[inner];
  return {start, static_cast<size_t>(std::min<uint64_t>(length, count[inner] - start[inner]))};
}

Tiling tile_into_groups(const Size3& global, const Size3& group) {
  Tiling tiling{global, group};
  count_tiles(tiling);
  return tiling;
}

unsigned lane_dimension(const Step& step) { return std::ranges::max_element(step) - step.begin(); }

bool has_strips(const Size3& global, const Step& step) {
  const size_t width = global[lane_dimension(step)];
  const uint64_t items = uint64_t{global[0]} * global[1] * global[2];
  return width > narrowest_strip && items >= 16 * width && items >= uint64_t{1} << 16;
}

Tiling tile_into_boxes(const Size3& global, const Step& step, unsigned lanes, size_t strip_width,
                       unsigned threads) {
  const unsigned second = lanes == 0 ? 1 : 0;
  const unsigned third = 3 - lanes - second;
  Tiling tiling{global, {step[0], step[1], step[2]}, {}, {lanes, second, third}};
  size_t& width = tiling.tile[lanes];
  if (global[second] > step[second] || global[third] > step[third]) {
    tiling.order =
        global[second] > step[second] ? std::array{second, third, lanes} : std::array{third, second, lanes};
    tiling.bands = threads;
    width = round_up(divide_up(global[lanes], divide_up(global[lanes], strip_width)),
                     std::max<size_t>(step[lanes], narrowest_strip));
  }
  count_tiles(tiling);
  if (threads == 1) return tiling;

  while (tiling.units() < groups_per_thread * threads && width > step[lanes]) {
    width = round_up(width / 2, step[lanes]);
    count_tiles(tiling);
  }
  // An idle thread costs more than a part-filled step. The vectors are cut last.
  for (const unsigned d : {third, second, lanes}) {
    while (tiling.units() < threads && tiling.tile[d] > 1) {
      tiling.tile[d] /= 2;
      count_tiles(tiling);
    }
  }
  return tiling;
}

}  // namespace tandem::cpu
