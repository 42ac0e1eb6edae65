// Host memory that the devices with memory of their own can reach too.
#pragma once

#include <span>
#include <vector>

#include "core/device.hpp"
#include "core/host_memory.hpp"

namespace tandem {

struct PinnedMemory {
  HostMemory memory;                           // null if there is no room
  std::vector<std::unique_ptr<Storage>> pins;  // one of each device that can pin; null where it could not
};

// Zeroed. Plain host memory if none of the devices can pin.
PinnedMemory allocate_pinned(std::span<const Ref<Device>> devices, size_t bytes,
                             size_t alignment = buffer_alignment);

#ifndef TANDEM_SMALL
// The pages of its `bytes` and of their margins must belong to no other block.
void pin(PinnedMemory& block, size_t bytes, std::span<const Ref<Device>> devices);
#endif

}  // namespace tandem
