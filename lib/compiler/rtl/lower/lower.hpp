// Runs a kernel on symbols instead of numbers, which inlines, unrolls and if-converts it in one walk.
// No optimiser comes first, so the graph, and with it the kernel's hash, does not depend on LLVM's passes.
#pragma once

#include "compiler/rtl/dataflow.hpp"

namespace llvm {
class Module;
}

namespace tandem::rtl {

// `module` is in prepared form, and is changed. Throws a Refusal that names the source line.
Dataflow lower_kernel(llvm::Module& module, const KernelInfo& kernel);

}  // namespace tandem::rtl
