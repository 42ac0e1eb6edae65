// Each kernel's code has its own copy of the constants that it reads, unless their addresses could show that.
#pragma once

namespace llvm {
class Module;
}

namespace tandem::compiler {

// Marks those constants for shared_variables().
void share_observed_constants(llvm::Module& executable);

}  // namespace tandem::compiler
