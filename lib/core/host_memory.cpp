#include "core/host_memory.hpp"

#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "core/spare_mappings.hpp"

namespace tandem {
namespace {

constexpr size_t page = 4096;
constexpr size_t huge_page = size_t{2} << 20;
constexpr size_t smallest_mapped = 128 << 10;  // from here on, malloc may map and unmap each block
constexpr size_t staggers = 16;
constexpr size_t stagger_step = page + 2 * buffer_alignment;

// Blocks that all begin on a page would meet in the same cache sets when a kernel walks them in step.
size_t next_stagger(size_t alignment) {
  static std::atomic<unsigned> blocks{0};
  return blocks++ % staggers * stagger_step / alignment * alignment;
}

void* map_pages(size_t bytes) {
  const auto map = [&] {
    return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  };
  if (void* mapping = map(); mapping != MAP_FAILED) return mapping;
  unmap_spare_mappings();
  void* mapping = map();
  return mapping == MAP_FAILED ? nullptr : mapping;
}

enum class Contents : uint8_t { any, zeros, fresh_pages };

HostMemory allocate(size_t bytes, size_t alignment, Contents contents) {
  const auto used_before = [&](void* block) {
    return static_cast<std::byte*>(contents == Contents::any ? block : std::memset(block, 0, bytes));
  };
  if (bytes < smallest_mapped || alignment > page) {
    void* start = nullptr;
    size_t padded = 0;
    if (__builtin_add_overflow(bytes, alignment + buffer_alignment, &padded) ||
        posix_memalign(&start, alignment, padded) != 0)
      return nullptr;
    return {used_before(static_cast<std::byte*>(start) + alignment), FreeHostMemory{start}};
  }

  const size_t page_bytes = bytes < huge_page ? page : huge_page;
  size_t mapped_bytes = 0;
  if (__builtin_add_overflow(bytes, staggers * stagger_step + page_bytes + 2 * page + mapping_granule,
                             &mapped_bytes))
    return nullptr;
  mapped_bytes -= mapped_bytes % mapping_granule;
  void* spare = contents == Contents::fresh_pages ? nullptr : take_spare_mapping(mapped_bytes);
  void* mapping = spare ? spare : map_pages(mapped_bytes);
  if (!mapping) return nullptr;
  std::byte* first_page = static_cast<std::byte*>(mapping) + page;
  first_page += -reinterpret_cast<uintptr_t>(first_page) % page_bytes;
  const size_t stagger = next_stagger(alignment);
  if (spare) return {used_before(first_page + stagger), FreeHostMemory{mapping, mapped_bytes}};
  // The tail keeps small pages, so that a block never takes much more memory than its size.
  if (page_bytes == huge_page) madvise(first_page, (stagger + bytes) / huge_page * huge_page, MADV_HUGEPAGE);
  return {first_page + stagger, FreeHostMemory{mapping, mapped_bytes}};
}

}  // namespace

void FreeHostMemory::operator()(std::byte*) const {
  if (mapped_bytes) {
    keep_or_unmap(start, mapped_bytes);
  } else {
    std::free(start);
  }
}

HostMemory allocate_host_memory(size_t bytes, size_t alignment) {
  return allocate(bytes, alignment, Contents::zeros);
}

HostMemory allocate_untouched(size_t bytes) {
  return allocate(bytes, buffer_alignment, Contents::fresh_pages);
}

HostMemory allocate_for_overwrite(size_t bytes) { return allocate(bytes, buffer_alignment, Contents::any); }

}  // namespace tandem
