#include "compiler/cpu/backend.hpp"

#include <llvm/IR/Module.h>

#include "compiler/cpu/pipeline.hpp"

namespace tandem::compiler {

cpu::KernelCode generate_kernel(llvm::Module& module, const KernelInfo& info, const cpu::Target& target,
                                const cpu::Variant& variant, const CpuOptions& options) {
  Compilation compilation(*module.getFunction(info.name), info, target, variant, options.vectorize,
                          read_tactics(options.tactics));
  run_passes(pipeline(), compilation, options.dump_folder);
  return std::move(compilation.code);
}

std::string generate_data(llvm::Module& module, const cpu::Target& target) {
  const Machine machine(target);
  machine.adopt(module);
  return machine.emit(module).bytes;
}

}  // namespace tandem::compiler
