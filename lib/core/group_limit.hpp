// How large a kernel's work-groups should be at most.
#pragma once

#include <algorithm>
#include <bit>

#include "binary/kernel_info.hpp"
#include "core/traits.hpp"

namespace tandem {

// What we report and choose stays within this. A group's work-items may all hold their private memory at
// once, so it shrinks for a kernel that has much. Larger groups that the device allows may still launch.
inline size_t group_limit(const KernelInfo& kernel, const DeviceTraits& traits) {
  constexpr size_t group_bytes = size_t{sizeof(void*) == 8 ? 512 : 64} << 20;
  if (kernel.private_bytes >= group_bytes) return 1;
  const size_t fitting = group_bytes / std::max<size_t>(kernel.private_bytes, 1);
  return fitting < traits.max_group_size ? std::bit_floor(fitting) : traits.max_group_size;
}

}  // namespace tandem
