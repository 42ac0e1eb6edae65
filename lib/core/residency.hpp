// Which copies of a buffer's bytes are current: the host's, and one per device with memory of its own.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/device.hpp"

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
  };

  // Bytes that were never written are current everywhere, and so never move.
  Residency(size_t size, bool initialised_on_host);

  // The device's copy, or the host's if it has none. With `create`, it is first asked for room.
  Holder holder(Device& device, bool create);

  std::optional<Gap> first_gap(const Holder& holder, size_t offset, size_t size);
  // Some of these bytes are current on a device.
  bool is_mirrored(size_t offset, size_t size);

  enum class Change {
    copied,   // it is current too
    written,  // it alone is current
    damaged,  // it is stale wherever another is current
  };
  void record(Change change, const Storage* storage, size_t offset, size_t size);

 private:
  using Set = uint64_t;  // bit 0 is the host, and bit i + 1 is copies_[i]
  struct DeviceCopy {
    Device* device;
    std::unique_ptr<Storage> storage;
  };

  Set bit_of(const Storage* storage) const;
  std::map<size_t, Set>::iterator cut_at(size_t offset);

  const size_t size_;
  std::mutex mutex_;
  std::vector<DeviceCopy> copies_;
  std::map<size_t, Set> runs_;  // from each key to the next
};

}  // namespace tandem
