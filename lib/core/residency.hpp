// Which copies of a buffer's bytes are current: the host's, one per device with memory of its own, or none.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/device.hpp"
#include "core/fork.hpp"

namespace tandem {

class Residency {
 public:
  // A copy: a device and its storage, or neither for the host's.
  struct Holder {
    Device* device = nullptr;
    Storage* storage = nullptr;
  };
  // Bytes that one holder lacks and another has.
  struct Gap {
    size_t offset;
    size_t size;
    Holder source;
    bool is_zeros;
  };

  // Bytes that were never written are zeros on the host.
  Residency(std::byte* host, size_t size, bool initialised);

  // The device's copy, or the host's if it has none. With `create`, it is first asked for room.
  Holder holder(Device& device, bool create);

  // Lost bytes are no gap, since there is nothing to fetch.
  std::optional<Gap> first_gap(const Holder& holder, size_t offset, size_t size);

  enum class Change {
    copied,   // it is current too
    written,  // it alone is current
    updated,  // likewise, but what is lost stays so
    // Before a command that may write any part of the host's copy: lost bytes get a mark there, and a word
    // that no longer has it has been written again.
    exposed,
    lost,  // this one cannot fail: without memory, it loses more
  };
  void record(Change change, const Storage* storage, size_t offset, size_t size);

  // A buffer is held while commands rely on where it is, and seized while it is evicted. Each hold needs its
  // release, even one that returns false because the buffer is seized.
  bool hold(size_t stamp) {
    last_use_.store(stamp, std::memory_order_relaxed);
    return holds_++ >= 0;
  }
  void release() { --holds_; }
  bool is_idle() const { return holds_ == 0; }
  size_t last_use() const { return last_use_.load(std::memory_order_relaxed); }
  bool seize();
  void end_seizure() { holds_ -= seized; }
  // Frees the device's storage. The host's copy must be current.
  void drop(const Device& device);

  // Bytes have been fetched from a device before.
  bool has_returned() const { return has_returned_; }

  bool has_losses() const { return has_losses_; }
  bool is_lost(size_t offset, size_t size);

 private:
  using Set = uint64_t;  // bit 0 is the host, and bit i + 1 is copies_[i]
  using Runs = std::map<size_t, Set>;
  struct DeviceCopy {
    Device* device;
    std::unique_ptr<Storage> storage;  // null after an eviction
  };

  static constexpr int seized = -(1 << 30);

  Set bit_of(const Storage* storage) const;
  Runs::iterator run_at(size_t offset) { return std::prev(runs_.upper_bound(offset)); }
  void apply(Change change, Set bit, size_t start, size_t end);
  void summarise();
  // Of the whole buffer, if that is uniform and this is the first device's storage. Otherwise none.
  Set summary_for(const Storage* storage) const;
  bool has_mark(size_t start, size_t end) const;

  std::byte* const host_;
  const size_t size_;
  std::atomic<bool> has_losses_{false};
  std::atomic<bool> has_returned_{false};
  std::atomic<int> holds_{0};
  std::atomic<size_t> last_use_{0};
  // So that a launch takes no lock for a buffer that stays on the first device that used it.
  std::atomic<const Device*> first_device_{nullptr};
  std::atomic<Storage*> first_storage_{nullptr};
  std::atomic<Set> uniform_{0};
  Mutex mutex_;
  std::vector<DeviceCopy> copies_;
  Runs runs_;  // from each key to the next
};

}  // namespace tandem
