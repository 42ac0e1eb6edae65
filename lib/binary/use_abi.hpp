// How compiled CPU kernels tell what they may do through each argument.
#pragma once

#include <cstdint>

namespace tandem::cpu {

// An array with a set of these bits for each argument. An object that lacks it may do anything.
inline constexpr const char* uses_symbol = "tandem.uses";

inline constexpr uint8_t may_read = 1;
inline constexpr uint8_t may_write = 2;

}  // namespace tandem::cpu
