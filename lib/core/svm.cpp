#include "core/svm.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/residency.hpp"

namespace tandem {

SvmHeap::Block SvmHeap::make_block(size_t size, size_t alignment, const SvmOrigin& origin) const {
  Block block;
#ifndef TANDEM_SMALL
  const auto home =
      std::ranges::find(devices_, origin.device, [](const Ref<Device>& each) { return each->handle(); });
  if (origin.kind == SvmKind::device && home != devices_.end() && (*home)->traits().has_own_memory) {
    const auto& storage = block.memory.pins.emplace_back((*home)->driver().allocate(size));
    require(storage != nullptr, CL_OUT_OF_RESOURCES, "the device has no room for the allocation");
    block.allocation = {storage->address(), size, nullptr, origin, home->get()};
    return block;
  }
  block.allocation.origin = origin;
#endif
  block.memory = allocate_pinned(devices_, size, std::max(alignment, buffer_alignment));
  require(block.memory.memory && std::ranges::none_of(block.memory.pins, std::logical_not()),
          CL_OUT_OF_HOST_MEMORY, "no room for the allocation");
  block.allocation.start = block.memory.memory.get();
  block.allocation.size = size;
  if (origin.kind == SvmKind::coarse || origin.kind == SvmKind::device)
    block.allocation.residency = std::make_shared<Residency>(block.allocation.start, size, true);
  return block;
}

void* SvmHeap::allocate(size_t size, size_t alignment, const SvmOrigin& origin) {
  Block block = make_block(size, alignment, origin);
  std::byte* start = block.allocation.start;
  const std::lock_guard lock(mutex_);
  blocks_.emplace(start, std::move(block));
  return start;
}

void SvmHeap::free(void* start) {
  decltype(blocks_)::node_type freed;  // a device may take its time to let go, so not under the lock
  const std::lock_guard lock(mutex_);
  freed = blocks_.extract(start);
}

std::optional<SvmHeap::Allocation> SvmHeap::find(const void* address) {
  const std::lock_guard lock(mutex_);
  const auto after = blocks_.upper_bound(address);
  if (after == blocks_.begin()) return std::nullopt;
  const Allocation& allocation = std::prev(after)->second.allocation;
  if (address >= allocation.start + allocation.size) return std::nullopt;
  return allocation;
}

}  // namespace tandem
