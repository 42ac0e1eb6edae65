// Runs LLVM's own passes, with what we know about OpenCL's memories.
#pragma once

#include <llvm/IR/Function.h>

namespace llvm {
class TargetMachine;
}

namespace tandem::compiler {

// `pipeline` is in the syntax of opt's -passes, and may also name infer-generic-pointers,
// unroll-short-loops and promote-variables. That is SROA without undefined values, and leaves variables
// covered.
// Accesses are taken not to alias if their memories or their distinct arguments differ. Sound because the
// runtime checks a variant's assumptions at each launch.
void run_llvm_passes(llvm::Function& function, llvm::StringRef pipeline,
                     llvm::TargetMachine* machine = nullptr);

// Tells each caller what memory its callees may touch.
void infer_effects(llvm::Function& kernel);

}  // namespace tandem::compiler
