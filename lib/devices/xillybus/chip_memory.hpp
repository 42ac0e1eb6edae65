// The book-keeping of a board's on-chip memory: what is free, and what no longer holds its data.
#pragma once

#include <memory>

#include "core/driver.hpp"
#include "core/fork.hpp"
#include "devices/xillybus/ranges.hpp"

namespace tandem::xillybus {

// Safe to use from several threads. It must outlive its storage.
class ChipMemory {
 public:
  // Starts over, with all bytes free.
  void set_size(size_t bytes);
  size_t size() const { return size_; }

  // Null if there is no room.
  std::unique_ptr<Storage> allocate(size_t bytes);
  // Of a span that has storage.
  static size_t address(const Span& span);

  // Bytes are lost when a command fails while writing them or the board restarts, until written again.
  void lose(size_t address, size_t bytes);
  void regain(size_t address, size_t bytes);
  bool is_lost(size_t address, size_t bytes);
  void require_intact(size_t address, size_t bytes);

 private:
  struct Block;

  size_t size_ = 0;
  Mutex mutex_;
  Ranges free_;
  Ranges lost_;
};

}  // namespace tandem::xillybus
