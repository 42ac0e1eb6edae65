#include "core/pinned_memory.hpp"

#include <unistd.h>

#include <algorithm>

namespace tandem {

#ifndef TANDEM_SMALL
namespace {

bool can_pin(const Ref<Device>& device) { return device->traits().has_own_memory && device->traits().svm; }

size_t in_whole_pages(size_t bytes) {
  const size_t page = sysconf(_SC_PAGESIZE);
  return (bytes + page - 1) / page * page;
}

}  // namespace

void pin(PinnedMemory& block, size_t bytes, std::span<const Ref<Device>> devices) {
  const auto address = reinterpret_cast<uintptr_t>(block.memory.get());
  const size_t before = address % in_whole_pages(1) + in_whole_pages(1);
  for (const Ref<Device>& device : devices) {
    if (can_pin(device))
      block.pins.push_back(device->driver().pin(block.memory.get() - before,
                                                in_whole_pages(before + bytes + buffer_alignment)));
  }
}
#endif

PinnedMemory allocate_pinned([[maybe_unused]] std::span<const Ref<Device>> devices, size_t bytes,
                             size_t alignment) {
#ifndef TANDEM_SMALL
  if (std::ranges::any_of(devices, can_pin)) {
    const size_t padded = in_whole_pages(bytes + buffer_alignment);
    PinnedMemory pinned{padded > bytes ? allocate_host_memory(padded, std::max(alignment, in_whole_pages(1)))
                                       : nullptr};
    if (pinned.memory) pin(pinned, bytes, devices);
    return pinned;
  }
#endif
  return {allocate_host_memory(bytes, alignment)};
}

}  // namespace tandem
