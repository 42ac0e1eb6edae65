// Results that will not fit in the caches go past them, which saves reading their lines first.
#pragma once

#include <llvm/IR/Function.h>

#include "binary/cpu_abi.hpp"

namespace tandem::compiler {

// Marks the stores to huge arguments that the kernel only writes as non-temporal. Widening keeps that for
// aligned vectors that follow each other, and drop_streaming() removes it from the rest. Sound because a
// kernel with atomics or fences gets none, and the driver ends each run with a fence.
void mark_streaming_stores(llvm::Function& kernel, const cpu::Variant& variant);
void drop_streaming(llvm::Function& function);

}  // namespace tandem::compiler
