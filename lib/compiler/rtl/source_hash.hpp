// Identifies any kernel by the structure of its code, as the front end wrote it.
#pragma once

#include "binary/kernel_info.hpp"

namespace llvm {
class Function;
}

namespace tandem::rtl {

// Names, lines and hints do not count, and a builtin counts by its name alone, so no pass and no change to
// the kernel library can alter it. Users' bitstreams hold these: they must not change.
std::string source_hash(const llvm::Function& kernel, const KernelInfo& info);

}  // namespace tandem::rtl
