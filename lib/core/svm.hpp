// A context's shared virtual memory. It is host memory, pinned for the devices that have memory of their own.
// Only an allocation that is made for one of those lies in that device.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "core/fork.hpp"
#include "core/pinned_memory.hpp"

namespace tandem {

class Residency;

// In the order of cl_khr_unified_svm's types. They differ in who may touch them.
enum class SvmKind : uint8_t { coarse, fine, device, host, shared, system };

// What was asked for, as the queries give it back.
struct SvmOrigin {
  SvmKind kind = SvmKind::coarse;
  cl_device_id device = nullptr;
  cl_bitfield intel_flags = 0;
  cl_bitfield access_flags = 0;
  std::array<cl_properties, 7> properties{};
  size_t property_count = 0;
};

class SvmHeap {
 public:
  struct Allocation {
    std::byte* start;
    size_t size;
    // Null if the host reads and writes it with no command.
    std::shared_ptr<Residency> residency;
#ifndef TANDEM_SMALL
    SvmOrigin origin{};
    const Device* home = nullptr;  // the only one that can reach it, unless it is host memory
#endif
  };

  explicit SvmHeap(std::span<const Ref<Device>> devices) : devices_(devices) {}

  void* allocate(size_t size, size_t alignment, const SvmOrigin& origin);
  // Ignores a pointer that is not ours.
  void free(void* start);
  // The allocation that holds the address.
  std::optional<Allocation> find(const void* address);

 private:
  struct Block {
    PinnedMemory memory;  // or just the device's storage, in the place of a pin
    Allocation allocation;
  };

  Block make_block(size_t size, size_t alignment, const SvmOrigin& origin) const;

  std::span<const Ref<Device>> devices_;
  Mutex mutex_;
  std::map<const void*, Block> blocks_;
};

}  // namespace tandem
