// How a kernel passes printf's arguments to the host. This is part of cpu::abi_version.
#pragma once

#include <cstdint>

namespace tandem::cpu {

enum class PrintfKind : uint8_t { end, integer, floating, pointer };

// The type of one argument. A list of them ends with PrintfKind::end.
struct PrintfShape {
  PrintfKind kind;
  uint8_t bits;   // of an element, as the kernel passed it
  uint8_t count;  // of elements
};

// int (const char* format, const PrintfShape* shapes, const uint64_t* values), with one value per element:
// an integer or an address extended with zeros, or a double.
inline constexpr const char* printf_symbol = "__tandem_printf";

}  // namespace tandem::cpu
