// What cl_intel_unified_shared_memory and cl_khr_unified_svm share. Their allocations are those of
// clSVMAlloc.
#pragma once

#include <optional>
#include <span>

#include "api/entry.hpp"

namespace tandem {

// A device that sees all host memory has both extensions. One with memory of its own may list Intel's.
inline constexpr const char* intel_memory_extension = "cl_intel_unified_shared_memory";
inline constexpr const char* unified_svm_extension = "cl_khr_unified_svm";

void require_unified_memory(const Context& context, const char* extension);

// Null stays null. Any other must be a device of the context that has the extension.
cl_device_id associated_device(const Context& context, cl_device_id handle, const char* extension,
                               cl_int if_not_in_context);

// Zero, or a power of two up to the size of the largest type.
void check_alignment(uint64_t alignment, cl_int code);

// Waits for the commands enqueued so far that may use the allocation.
void wait_for_users(Context& context, const SvmHeap::Allocation& allocation);

// The capabilities of each SvmKind, as cl_khr_unified_svm spells them.
std::span<const cl_bitfield> svm_types();

}  // namespace tandem
