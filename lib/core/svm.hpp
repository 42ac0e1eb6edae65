// A context's shared virtual memory. The devices that offer it see the host's memory as it is.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "core/host_memory.hpp"

namespace tandem {

class SvmHeap {
 public:
  struct Allocation {
    std::byte* start;
    size_t size;
    cl_svm_mem_flags flags;
  };

  void* allocate(size_t size, size_t alignment, cl_svm_mem_flags flags);
  // Ignores a pointer that is not ours.
  void free(void* start);
  // The allocation that holds the address.
  std::optional<Allocation> find(const void* address);

 private:
  struct Block {
    HostMemory memory;
    Allocation allocation;
  };

  std::mutex mutex_;
  std::map<const void*, Block> blocks_;
};

}  // namespace tandem
