#include "core/command.hpp"

#include <algorithm>
#include <cstring>

namespace tandem {
namespace {

std::byte* row_at(const Span& span, const Pitch& pitch, size_t y, size_t z) {
  return span.host + z * pitch.slice + y * pitch.row;
}

// Doubles what is written up to a block that stays in the cache, then repeats that block.
void fill_row(std::byte* row, size_t size, const Fill& fill) {
  constexpr size_t cached_block = 8192;
  std::memcpy(row, fill.pattern.data(), fill.pattern_size);
  size_t block = fill.pattern_size;
  for (size_t done = block; done < size;) {
    const size_t count = std::min(block, size - done);
    std::memcpy(row + done, row, count);
    done += count;
    if (block < cached_block) block = done;
  }
}

}  // namespace

void copy_on_host(const Copy& copy) {
  for (size_t z = 0; z < copy.extent[2]; ++z) {
    for (size_t y = 0; y < copy.extent[1]; ++y) {
      std::byte* to = row_at(copy.to, copy.to_pitch, y, z);
      const std::byte* from = row_at(copy.from, copy.from_pitch, y, z);
      // A buffer made with CL_MEM_USE_HOST_PTR may be read into, or written from, its own memory.
      if (to != from) std::memmove(to, from, copy.extent[0]);
    }
  }
}

void fill_on_host(const Fill& fill) {
  const std::byte* pattern = fill.pattern.data();
  const bool one_byte = std::equal(pattern + 1, pattern + fill.pattern_size, pattern);
  for (size_t z = 0; z < fill.extent[2]; ++z) {
    for (size_t y = 0; y < fill.extent[1]; ++y) {
      std::byte* row = row_at(fill.to, fill.pitch, y, z);
      if (one_byte) {
        std::memset(row, static_cast<int>(pattern[0]), fill.extent[0]);
      } else {
        fill_row(row, fill.extent[0], fill);
      }
    }
  }
}

}  // namespace tandem
