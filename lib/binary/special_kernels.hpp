// What a kernel's description says of pipes, device queues, blocks and constructors.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "binary/kernel_info.hpp"

namespace tandem {

// Back ends pass a pipe as a global pointer and a queue as a word. Only they and images have an access.
inline bool is_pipe(const ArgumentInfo& argument) {
  return argument.kind == ArgumentKind::global_pointer && argument.access != ImageAccess::none;
}
inline bool is_device_queue(const ArgumentInfo& argument) {
  return argument.kind == ArgumentKind::value && argument.access != ImageAccess::none;
}

// Kernels that the compiler adds after the program's own. One runs the constructors of its variables, and
// comes last. The others are enqueued blocks, which take a pointer to their captures, then local memory.
inline constexpr std::string_view added_kernel_prefix = "tandem.kernel.";
inline constexpr std::string_view constructors_kernel = "tandem.kernel.constructors";

inline std::span<const KernelInfo> own_kernels(std::span<const KernelInfo> kernels) {
  const auto is_own = [](const KernelInfo& each) { return !each.name.starts_with(added_kernel_prefix); };
  return {kernels.begin(), std::ranges::partition_point(kernels, is_own)};
}

}  // namespace tandem
