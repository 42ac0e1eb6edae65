// The process's one compiler, behind the kernel cache.
#pragma once

#include <optional>

#include "binary/compiler.hpp"
#include "core/opencl.hpp"
#include "core/traits.hpp"

namespace tandem {

// None of these loads LLVM.
TANDEM_EXPORT Compiler& shared_compiler();
TANDEM_EXPORT bool compiler_available();
// Differs between any two builds of the compiler. Empty without one.
TANDEM_EXPORT std::string compiler_identity();

// A copy of the source in the cache, for a debugger to list. Nothing if the cache cannot be used.
std::optional<std::string> save_source(std::string_view source);

TANDEM_EXPORT Dialect dialect_of(const DeviceTraits& traits);

}  // namespace tandem
