// How many threads can usefully run beside each other.
#pragma once

#include <sched.h>

#include <cstddef>

namespace tandem::cuda {

// The call fails only if the machine has more than the set can hold.
inline size_t allowed_processors() {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : CPU_SETSIZE;
}

}  // namespace tandem::cuda
