// How far the process is from its limits on memory, which batch systems set.
#pragma once

#include <cstdint>

namespace tandem::compiler {

// The bytes that it may still map for writing. UINT64_MAX without a limit.
uint64_t room_left();

}  // namespace tandem::compiler
