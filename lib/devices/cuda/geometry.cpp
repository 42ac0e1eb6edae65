#include "devices/cuda/geometry.hpp"

#include <algorithm>
#include <bit>

#include "binary/ptx_abi.hpp"

namespace tandem::cuda {
namespace {

constexpr size_t warp = ptx::warp_size;

size_t volume(const Size3& size) { return size[0] * size[1] * size[2]; }

// A small range gets small blocks, so that every multiprocessor has some.
size_t wanted_items(const Size3& global, size_t limit, unsigned multiprocessors) {
  const size_t share = std::bit_floor(volume(global) / (2 * multiprocessors));
  return std::min(limit, std::clamp<size_t>(share, warp, ptx::max_free_block_size));
}

// The largest up to the limit, and whole warps if that can be.
size_t divisor_of(size_t number, size_t limit) {
  limit = std::min(limit, number);
  for (size_t size = limit / warp * warp; size > 0; size -= warp) {
    if (number % size == 0) return size;
  }
  while (number % limit != 0) --limit;
  return limit;
}

size_t cover_of(size_t number, size_t limit) {
  return number < limit ? std::min(std::bit_ceil(number), limit) : limit;
}

// Rows of one warp share most of their cache lines with their neighbours. What the other dimensions cannot
// use goes to the first.
Size3 shape(const Size3& global, size_t items, size_t (*side)(size_t number, size_t limit),
            size_t width = warp) {
  const size_t narrow = side(global[0], std::min(items, width));
  const size_t y = side(global[1], items / narrow);
  const size_t z = side(global[2], std::min(items / (narrow * y), max_block_depth));
  return {side(global[0], items / (y * z)), y, z};
}

}  // namespace

Size3 choose_group(const Size3& global, size_t limit, unsigned multiprocessors, bool must_divide) {
  const size_t items = wanted_items(global, limit, multiprocessors);
  const Size3 dividing = shape(global, items, divisor_of);
  if (must_divide || 2 * volume(dividing) > std::min(items, volume(global))) return dividing;
  return shape(global, items, [](size_t number, size_t most) { return std::min(number, most); });
}

Size3 choose_free_block(const Range& range, unsigned multiprocessors, bool walks_columns) {
  const size_t items = wanted_items(range.global, ptx::max_free_block_size, multiprocessors);
  constexpr size_t sector_words = 8;  // the least that memory takes without reading
  if (walks_columns) return shape(range.global, items, cover_of, warp / sector_words);
  const size_t given = volume(range.local);
  const bool is_good = range.local[0] != given && given % warp == 0 && 2 * given >= items && given <= items;
  return is_good ? range.local : shape(range.global, items, cover_of);
}

Stretch stretch_from(size_t first_block, size_t global, size_t block_size, size_t max_blocks,
                     bool may_overhang) {
  const size_t whole = global / block_size;
  const size_t all = whole + (global % block_size != 0);
  if (first_block >= all) return {};
  const size_t left = global - first_block * block_size;
  if (first_block == whole && !may_overhang) return {first_block, 1, left, left};
  const size_t blocks = std::min((may_overhang ? all : whole) - first_block, max_blocks);
  return {first_block, blocks, block_size, std::min(blocks * block_size, left)};
}

}  // namespace tandem::cuda
