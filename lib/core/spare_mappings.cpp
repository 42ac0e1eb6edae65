#include "core/spare_mappings.hpp"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstdint>

namespace tandem {
namespace {

constexpr size_t most_spare_bytes = sizeof(void*) == 8 ? 128 << 20 : 16 << 20;
constexpr size_t largest_spare = most_spare_bytes / 3;

// A mapping's address, with its number of granules in the bits that alignment leaves free. Zero is none.
using Spare = uintptr_t;
constexpr Spare count_bits = 4095;
static_assert(largest_spare / mapping_granule <= count_bits);

void* address_of(Spare spare) { return reinterpret_cast<void*>(spare & ~count_bits); }
size_t bytes_of(Spare spare) { return (spare & count_bits) * mapping_granule; }

std::array<std::atomic<Spare>, 32> spares;
std::atomic<unsigned> next_victim;

void unmap(Spare spare) {
  if (spare) munmap(address_of(spare), bytes_of(spare));
}

size_t spare_bytes() {
  size_t total = 0;
  for (const std::atomic<Spare>& spare : spares) total += bytes_of(spare);
  return total;
}

bool keep(Spare spare) {
  for (std::atomic<Spare>& slot : spares) {
    Spare none = 0;
    if (slot.compare_exchange_strong(none, spare)) return true;
  }
  return false;
}

}  // namespace

void* take_spare_mapping(size_t bytes) {
  for (std::atomic<Spare>& slot : spares) {
    Spare spare = slot;
    if (bytes_of(spare) == bytes && slot.compare_exchange_strong(spare, 0)) return address_of(spare);
  }
  return nullptr;
}

void keep_or_unmap(void* mapping, size_t bytes) {
  if (bytes > largest_spare) return static_cast<void>(munmap(mapping, bytes));
  const Spare spare = reinterpret_cast<Spare>(mapping) | bytes / mapping_granule;
  while (spare_bytes() + bytes > most_spare_bytes || !keep(spare))
    unmap(spares[next_victim++ % spares.size()].exchange(0));
}

void unmap_spare_mappings() {
  for (std::atomic<Spare>& slot : spares) unmap(slot.exchange(0));
}

}  // namespace tandem
