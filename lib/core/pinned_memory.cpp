#include "core/pinned_memory.hpp"

#include <unistd.h>

#include <algorithm>

namespace tandem {

PinnedMemory allocate_pinned([[maybe_unused]] std::span<const Ref<Device>> devices, size_t bytes,
                             size_t alignment) {
#ifndef TANDEM_SMALL
  const auto can_pin = [](const Ref<Device>& device) {
    return device->traits().has_own_memory && device->traits().svm;
  };
  if (std::ranges::any_of(devices, can_pin)) {
    // The pages must belong to no other block, and hold the margins too.
    const size_t page = sysconf(_SC_PAGESIZE);
    const size_t padded = (bytes + buffer_alignment + page - 1) / page * page;
    PinnedMemory pinned{padded > bytes ? allocate_host_memory(padded, std::max(alignment, page)) : nullptr};
    for (const Ref<Device>& device : devices) {
      if (pinned.memory && can_pin(device))
        pinned.pins.push_back(device->driver().pin(pinned.memory.get() - page, page + padded));
    }
    return pinned;
  }
#endif
  return {allocate_host_memory(bytes, alignment)};
}

}  // namespace tandem
