// What the object loader must know about each processor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tandem::cpu {

// The letters are those of the ELF processor supplements.
struct Relocation {
  uint32_t type = 0;
  std::span<std::byte> place;   // from the field to the end of its section
  uint64_t address = 0;         // P
  uint64_t symbol = 0;          // S
  int64_t addend = 0;           // A; ARM keeps it in the field instead
  uint64_t callee = 0;          // S, or a stub for an import, which may be too far away for a branch
  uint64_t slot = 0;            // of a word that holds S
  std::span<std::byte> detour;  // of detour_bytes, shared by the 4 KiB page of P
};

inline constexpr size_t stub_bytes = 16;

// Room for the last two instructions of each page to run somewhere else.
inline constexpr size_t detour_bytes = 16;
inline constexpr unsigned page_bits = 12;

// Both throw std::runtime_error for an unknown type, and for a value or a field that does not fit.
struct Processor {
  uint16_t elf_machine;
  void (*relocate)(const Relocation& relocation);
  void (*write_stub)(std::span<std::byte> stub, uint64_t destination);
};

extern const Processor x86_64_processor;
extern const Processor aarch64_processor;
extern const Processor arm_processor;

}  // namespace tandem::cpu
