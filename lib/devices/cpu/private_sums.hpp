// One thread's copies of the buffers that a kernel only adds to. See binary/sums_abi.hpp.
#pragma once

#include "core/host_memory.hpp"
#include "devices/cpu/caller.hpp"

namespace tandem::cpu {

// A copy is made once it costs little beside the thread's time in the launch. Adding it up takes no more
// atomics than the kernel has been spared.
class PrivateSums {
 public:
  explicit PrivateSums(const Call& call) : call_(call) {}
  ~PrivateSums();  // adds them to the buffers

  // Passes the copies that the time pays for and both codes know of. Returns the time that would pay for
  // another.
  uint64_t lend(Caller& caller, const LoadedKernel& kernel, const LoadedKernel& other, uint64_t nanoseconds);

 private:
  struct Copy {
    HostMemory memory;
    uint8_t element_bytes = 0;
  };

  const Call& call_;
  std::vector<Copy> copies_;  // for each argument, once there is any
};

}  // namespace tandem::cpu
