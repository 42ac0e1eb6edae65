// The FPGA as the target of a program binary.
#pragma once

#include <cstdint>

namespace tandem {

// Whatever the host's, so that a kernel means the same on the board as where its logic was made.
inline constexpr uint32_t logic_address_bits = 64;

// In machine code with this triple, the hash of each kernel's logic stands in the place of its object.
inline constexpr const char* logic_triple = "xillybus";

}  // namespace tandem
