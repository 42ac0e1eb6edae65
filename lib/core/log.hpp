// Messages on standard error, which the user asks for with POCL_DEBUG.
#pragma once

#include "core/opencl.hpp"

namespace tandem {

enum class Topic { error, warning, memory, llvm, cache, tuning };

TANDEM_EXPORT bool logging(Topic topic);

// Writes one line if the topic is switched on.
TANDEM_EXPORT void log(Topic topic, const char* format, ...) __attribute__((format(printf, 2, 3)));

}  // namespace tandem
