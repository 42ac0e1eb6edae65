// OpenCL C to LLVM IR, with Clang.
#pragma once

#include <memory>

#include "binary/compiler.hpp"
#include "compiler/frontend/options.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace tandem::compiler {

// Null if the source has errors. Fills in the log and the dependencies of `result`, and whether it is
// repeatable.
std::unique_ptr<llvm::Module> translate(llvm::LLVMContext& context, const CompileJob& job,
                                        const Options& options, BuildResult& result);

}  // namespace tandem::compiler
