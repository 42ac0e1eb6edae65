// Memory for buffers and for shared virtual memory.
#pragma once

#include <cstddef>
#include <memory>

#include "core/opencl.hpp"

namespace tandem {

// That of the largest OpenCL type, and so of every buffer and sub-buffer.
inline constexpr size_t buffer_alignment = 128;

struct TANDEM_EXPORT FreeHostMemory {
  void* start = nullptr;
  size_t mapped_bytes = 0;  // zero for a block from the heap
  void operator()(std::byte* block) const;
};

using HostMemory = std::unique_ptr<std::byte, FreeHostMemory>;

// Zeroed, as a GPU's fresh memory is: programs such as ffmpeg rely on it, though the specification does not
// promise it. Large blocks lie in huge pages where the system allows. Null if there is no room.
// It has readable margins, since kernels load a[i - 1] or a[i + 1] and only then see that they do not need
// it.
TANDEM_EXPORT HostMemory allocate_host_memory(size_t bytes, size_t alignment = buffer_alignment);

// The same, for a block that may never be used, and so is not worth zeroing by hand.
HostMemory allocate_untouched(size_t bytes);

// The same, but with any contents.
HostMemory allocate_for_overwrite(size_t bytes);

}  // namespace tandem
