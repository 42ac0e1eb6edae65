// How a checked kernel tells the host of a fault. This is part of cpu::abi_version.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tandem::cpu {

enum class FaultKind : uint32_t { read, write, barrier };

// In WorkGroup::argument_bytes, for a pointer whose bounds the host does not know.
inline constexpr size_t unknown_bytes = SIZE_MAX;

// An access of `amount` bytes at `offset` in `object`, which has `limit`.
// For a barrier, `amount` of the group's `limit` work-items have reached it.
using FaultHandler = void(void* receiver, FaultKind kind, const char* place, const char* object,
                          ptrdiff_t offset, size_t amount, size_t limit, size_t x, size_t y, size_t z);
inline constexpr const char* fault_symbol = "__tandem_fault";

}  // namespace tandem::cpu
