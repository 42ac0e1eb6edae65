#include "core/svm.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/residency.hpp"

namespace tandem {

void* SvmHeap::allocate(size_t size, size_t alignment, const SvmOrigin& origin) {
  HostMemory memory = allocate_host_memory(size, std::max(alignment, buffer_alignment));
  require(memory != nullptr, CL_OUT_OF_HOST_MEMORY, "no room for the allocation");
  std::byte* start = memory.get();
  Allocation allocation{start, size, nullptr};
#ifndef TANDEM_SMALL
  allocation.origin = origin;
#endif
  if (origin.kind == SvmKind::coarse || origin.kind == SvmKind::device)
    allocation.residency = std::make_shared<Residency>(start, size, true);
  const std::lock_guard lock(mutex_);
  blocks_.emplace(start, Block{std::move(memory), std::move(allocation)});
  return start;
}

void SvmHeap::free(void* start) {
  const std::lock_guard lock(mutex_);
  blocks_.erase(start);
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
