// Turns a kernel into logic for the FPGA: a pipeline if it streams, else an engine (docs/fpga-kernels.md).
#pragma once

#include "binary/module.hpp"
#include "compiler/rtl/requests.hpp"

namespace llvm {
class LLVMContext;
}

namespace tandem::rtl {

// For a kernel that cannot become logic, both throw a std::runtime_error with a line for each obstacle.
std::string logic_hash(llvm::LLVMContext& context, const Module& program, const KernelInfo& kernel);
LogicPipeline generate_logic(llvm::LLVMContext& context, const Module& program,
                             const PipelineRequest& request);

}  // namespace tandem::rtl
