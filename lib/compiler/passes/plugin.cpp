// Offers the registry's passes to opt.
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

#include "compiler/passes/registry.hpp"

namespace tandem::compiler {
namespace {

struct Adapter : llvm::PassInfoMixin<Adapter> {
  NamedPass pass;

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) const {
    try {
      pass.run(module);
    } catch (const std::exception& error) {
      module.getContext().emitError(error.what());
    }
    return llvm::PreservedAnalyses::none();
  }
};

bool add_pass(llvm::StringRef name, llvm::ModulePassManager& passes,
              llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
  for (const NamedPass& pass : named_passes()) {
    if (name != pass.name) continue;
    passes.addPass(Adapter{{}, pass});
    return true;
  }
  return false;
}

}  // namespace
}  // namespace tandem::compiler

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Tandem", "1", [](llvm::PassBuilder& builder) {
            builder.registerPipelineParsingCallback(tandem::compiler::add_pass);
          }};
}
