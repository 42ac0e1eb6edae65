// SPIR-V mostly comes from an optimiser that had one work-item and a scalar processor in mind.
#pragma once

namespace llvm {
class Module;
}

namespace tandem::compiler {

// Brings back the 32-bit indices and the indexed addresses of the source, in which the vectorizer sees
// strides.
void undo_idioms(llvm::Module& module);

}  // namespace tandem::compiler
