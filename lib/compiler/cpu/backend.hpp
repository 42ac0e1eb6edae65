// Turns one prepared kernel into machine code for a CPU.
#pragma once

#include <string>

#include "binary/cpu_abi.hpp"
#include "binary/kernel_info.hpp"

namespace llvm {
class Module;
}

namespace tandem::compiler {

struct CpuOptions {
  bool vectorize = true;    // false gives plain work-item loops, the reference in differential tests
  std::string dump_folder;  // receives the IR after each pass
  std::string tactics;
};

// `module` is in prepared form (docs/drivers.md) and is consumed. Throws std::runtime_error with a reason.
cpu::KernelCode generate_kernel(llvm::Module& module, const KernelInfo& kernel, const cpu::Target& target,
                                const cpu::Variant& variant, const CpuOptions& options);

// An ELF object for a prepared module that holds only program-scope variables.
std::string generate_data(llvm::Module& module, const cpu::Target& target);

}  // namespace tandem::compiler
