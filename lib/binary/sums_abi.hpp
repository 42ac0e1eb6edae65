// How a thread may sum its atomic additions to a buffer in a copy of its own, and add that to the buffer
// later.
#pragma once

#include <cstdint>

namespace tandem::cpu {

// An array with a byte for each argument: the size of the integers that the kernel only adds to there, or
// zero. An object may lack it.
inline constexpr const char* sums_symbol = "tandem.sums";

// Added to the address of the copy that is passed for such an argument. The additions are then not atomic.
inline constexpr uintptr_t private_sums_tag = 1;

}  // namespace tandem::cpu
