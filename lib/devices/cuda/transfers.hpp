// Copies and fills. All functions need the GPU to be current.
#pragma once

#include "core/command.hpp"
#include "devices/cuda/staging.hpp"

namespace tandem::cuda {

// Whether the GPU can do it with no help from the host, and reads its source only when its turn comes.
bool is_direct(const Copy& copy);
bool is_direct(const Fill& fill);
// A few bytes from pageable memory, which NVIDIA's driver takes along in the command itself.
bool is_small_write(const Copy& copy);

// These take one of the above, and return at once.
void submit(const Copy& copy, StreamHandle stream);
void submit(const Fill& fill, StreamHandle stream);

// These take any, and return when it is done, and so is all that the stream held before.
void run_hosted(Staging& staging, const Copy& copy, StreamHandle stream);
void run_hosted(const Fill& fill, StreamHandle stream);

}  // namespace tandem::cuda
