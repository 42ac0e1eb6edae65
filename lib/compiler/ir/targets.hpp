// LLVM's code generators.
#pragma once

namespace tandem::compiler {

// All at once, since LLVM's registry cannot be searched while it grows. Later calls do nothing.
void register_targets();

}  // namespace tandem::compiler
