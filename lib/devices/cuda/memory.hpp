// The GPU's own memory, and the host memory that it can reach. None is managed memory, which can hang a card
// when there is too much of it.
#pragma once

#include <deque>

#include "core/driver.hpp"
#include "devices/cuda/gpu.hpp"

namespace tandem::cuda {

enum class Reach : uint8_t { pageable, pinned, device };

Reach reach_of(const std::byte* address);
inline Reach reach_of(const Span& span) { return span.storage ? Reach::device : reach_of(span.host); }
inline std::byte* address_of(const Span& span) {
  return span.storage ? span.storage->address() + span.offset : span.host;
}

// Null if the pages cannot be pinned.
std::unique_ptr<Storage> pin(Gpu& gpu, std::byte* start, size_t bytes);

class Heap {
 public:
  Heap(Gpu& gpu, size_t capacity) : gpu_(gpu), capacity_(capacity) {}

  // Null if there is no room. It has readable margins, as host memory has.
  std::unique_ptr<Storage> allocate(size_t bytes);

 private:
  class Block;
  using Bytes = std::span<std::byte>;

  Bytes take(size_t bytes);
  void give_back(Bytes block) noexcept;
  // Frees the oldest spare block, if there are more than that many, or more bytes.
  bool trim(size_t count, size_t bytes) noexcept;

  Gpu& gpu_;
  const size_t capacity_;
  Mutex mutex_;
  size_t used_ = 0;  // without the spare blocks
  // Freeing makes the whole GPU wait, so blocks are kept for the next buffers of their size.
  std::deque<Bytes> spare_;
  size_t spare_bytes_ = 0;
};

}  // namespace tandem::cuda
