// Entry points as kernels, described by the metadata that Clang would give them.
#pragma once

#include "compiler/spirv/functions.hpp"
#include "compiler/spirv/lines.hpp"

namespace tandem::spirv {

// A new function that calls that of the entry point, which others may call too.
llvm::Function* make_kernel(Reader& reader, Lines& lines, const EntryPoint& entry, const Function& function);

}  // namespace tandem::spirv
