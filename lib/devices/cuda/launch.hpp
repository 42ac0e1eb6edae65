// Planning a launch, and sending it down a stream.
#pragma once

#include "core/driver.hpp"
#include "devices/cuda/gpu.hpp"

namespace tandem::cuda {

inline constexpr size_t printf_bytes = size_t{4} << 20;

// The work-groups for a launch that leaves them open.
Size3 group_for(const Gpu& gpu, const KernelInfo& kernel, size_t limit, const Size3& global);

// Gets the code, and sets the plan. `limit` is the kernel's largest group.
void plan_launch(Gpu& gpu, Launch& launch, size_t limit);

// Whether the GPU can run it with no help from the host.
bool is_direct(const Launch& launch);
// These need the GPU to be current. The first two take a direct launch, and return at once.
void submit(const Launch& launch, StreamHandle stream);
// Faster, for a stream that suits a Launcher.
void submit_in_queue(Gpu& gpu, const Launch& launch, StreamHandle stream);
void run_hosted(Gpu& gpu, const Launch& launch, StreamHandle stream);

}  // namespace tandem::cuda
