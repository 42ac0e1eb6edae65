#include "devices/cpu/private_sums.hpp"

#include <algorithm>
#include <atomic>

#include "binary/sums_abi.hpp"

namespace tandem::cpu {
namespace {

constexpr size_t max_copy_bytes = size_t{16} << 20;

// About ten times what clearing and searching a copy takes.
uint64_t price_in_nanoseconds(size_t bytes) { return 1000 + bytes; }

template <class Sum>
void add_up(const std::byte* copy, const Span& buffer) {
  const auto* sums = reinterpret_cast<const Sum*>(copy);
  auto* totals = reinterpret_cast<Sum*>(buffer.host);
  for (size_t i = 0; i < buffer.size / sizeof(Sum); ++i)
    if (sums[i] != 0) std::atomic_ref(totals[i]).fetch_add(sums[i], std::memory_order_relaxed);
}

}  // namespace

PrivateSums::~PrivateSums() {
  for (size_t i = 0; i < copies_.size(); ++i) {
    if (!copies_[i].memory) continue;
    (copies_[i].element_bytes == 4 ? add_up<uint32_t> : add_up<uint64_t>)(copies_[i].memory.get(),
                                                                          call_.launch.arguments[i].memory);
  }
}

uint64_t PrivateSums::lend(Caller& caller, const LoadedKernel& kernel, const LoadedKernel& other,
                           uint64_t nanoseconds) {
  uint64_t next = UINT64_MAX;
  for (size_t i = 0; kernel.sums && other.sums && i < call_.launch.arguments.size(); ++i) {
    const Span& buffer = call_.launch.arguments[i].memory;
    const uint8_t bytes = kernel.sums[i];
    if (bytes == 0 || other.sums[i] != bytes || buffer.size == 0 || buffer.size > max_copy_bytes ||
        reinterpret_cast<uintptr_t>(buffer.host) % bytes != 0)
      continue;
    if (const uint64_t price = price_in_nanoseconds(buffer.size); price > nanoseconds) {
      next = std::min(next, price);
      continue;
    }
    copies_.resize(call_.launch.arguments.size());
    Copy& copy = copies_[i];
    if (!copy.memory) copy = {allocate_host_memory(buffer.size), bytes};
    if (copy.memory && copy.element_bytes == bytes)
      caller.pass(call_.offsets[i], copy.memory.get() + private_sums_tag);
  }
  return next;
}

}  // namespace tandem::cpu
