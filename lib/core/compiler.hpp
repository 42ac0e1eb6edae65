// The process's one compiler, behind the kernel cache.
#pragma once

#include "binary/compiler.hpp"
#include "core/opencl.hpp"
#include "core/traits.hpp"

namespace tandem {

// Neither of these loads LLVM.
TANDEM_EXPORT Compiler& shared_compiler();
TANDEM_EXPORT bool compiler_available();

TANDEM_EXPORT Dialect dialect_of(const DeviceTraits& traits);

}  // namespace tandem
