// The back end for NVIDIA's GPUs: from a prepared kernel to PTX.
#pragma once

#include <string>

#include "compiler/ptx/requests.hpp"

namespace llvm {
class Module;
}

namespace tandem::compiler {

// The module was prepared with Library::gpu. These throw std::runtime_error with a reason.
cpu::KernelCode generate_ptx(llvm::Module& module, const ptx::KernelRequest& request);
std::string generate_ptx_data(llvm::Module& module, const std::string& target);

}  // namespace tandem::compiler
