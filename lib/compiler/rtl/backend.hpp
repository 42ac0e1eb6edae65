// Turns one prepared kernel into a pipeline for the FPGA (docs/fpga-kernels.md).
#pragma once

#include "binary/kernel_info.hpp"
#include "binary/logic.hpp"

namespace llvm {
class Module;
}

namespace tandem::rtl {

// `module` is in prepared form and is consumed. Both throw a std::runtime_error with the source line and the
// reason for a kernel that cannot become logic.
std::string logic_hash(llvm::Module& module, const KernelInfo& kernel);
LogicPipeline generate_logic(llvm::Module& module, const KernelInfo& kernel, const std::string& module_name);

}  // namespace tandem::rtl
