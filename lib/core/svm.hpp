// A context's shared virtual memory. The devices that offer it see the host's memory as it is.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "core/fork.hpp"
#include "core/host_memory.hpp"

namespace tandem {

class Residency;

class SvmHeap {
 public:
  struct Allocation {
    std::byte* start;
    size_t size;
    // Null if it is fine-grained: the host then reads and writes with no command.
    std::shared_ptr<Residency> residency;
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

  Mutex mutex_;
  std::map<const void*, Block> blocks_;
};

}  // namespace tandem
