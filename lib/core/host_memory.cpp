#include "core/host_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace tandem {
namespace {

constexpr size_t huge_page = size_t{2} << 20;
constexpr size_t page = 4096;

// Blocks that all begin on a huge page would meet in the same cache sets when a kernel walks them in step.
size_t next_stagger(size_t alignment) {
  static std::atomic<unsigned> blocks{0};
  const size_t stagger = blocks++ % 16 * (page + 2 * buffer_alignment);
  return stagger / alignment * alignment;
}

}  // namespace

void FreeHostMemory::operator()(std::byte* block) const {
  if (mapping) {
    munmap(mapping, mapped_bytes);
  } else {
    std::free(block);
  }
}

HostMemory allocate_host_memory(size_t bytes, size_t alignment) {
  if (bytes < huge_page || alignment > huge_page) {
    void* block = nullptr;
    if (posix_memalign(&block, alignment, bytes) != 0) return nullptr;
    return HostMemory(static_cast<std::byte*>(std::memset(block, 0, bytes)));
  }

  const size_t stagger = next_stagger(alignment);
  size_t mapped_bytes = 0;
  if (__builtin_add_overflow(bytes, stagger + huge_page + page, &mapped_bytes)) return nullptr;
  void* mapping = mmap(nullptr, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  std::byte* first_page =
      static_cast<std::byte*>(mapping) + -reinterpret_cast<uintptr_t>(mapping) % huge_page;
  // The tail keeps small pages, so that a block never takes much more memory than its size.
  madvise(first_page, (stagger + bytes) / huge_page * huge_page, MADV_HUGEPAGE);
  return {first_page + stagger, FreeHostMemory{mapping, mapped_bytes}};
}

}  // namespace tandem
