// Threads that keep out of the application's way.
#pragma once

#include <cstddef>
#include <functional>

#include "core/opencl.hpp"

namespace tandem {

inline constexpr size_t default_stack_bytes = size_t{8} << 20;

// A detached thread that receives none of the application's signals. The name has at most 15 characters.
// Fails with CL_OUT_OF_RESOURCES if the system refuses.
TANDEM_EXPORT void start_thread(const char* name, std::function<void()> body,
                                size_t stack_bytes = default_stack_bytes);

}  // namespace tandem
