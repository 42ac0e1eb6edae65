#include "compiler/ptx/machine.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>

#include <stdexcept>

#include "binary/ptx_abi.hpp"
#include "compiler/ir/targets.hpp"

using namespace llvm;

namespace tandem::compiler::gpu {
namespace {

const Target& nvptx() {
  register_targets();
  std::string error;
  return *TargetRegistry::lookupTarget(Triple(ptx::triple), error);
}

}  // namespace

Machine::Machine(const std::string& target) {
  const auto* known = std::ranges::find(ptx::architectures, target, ptx::target_name);
  if (known == std::end(ptx::architectures)) throw std::runtime_error("unknown GPU target '" + target + "'");
  architecture_ = *known;
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  machine_.reset(nvptx().createTargetMachine(Triple(ptx::triple), target, "+ptx82", options, std::nullopt,
                                             std::nullopt, CodeGenOptLevel::Default));
}

void Machine::adopt(llvm::Module& module) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
}

std::string Machine::emit(llvm::Module& module) const {
  SmallString<0> text;
  raw_svector_ostream stream(text);
  legacy::PassManager passes;
  if (machine_->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile))
    throw std::runtime_error("LLVM cannot write PTX");
  passes.run(module);
  return text.str().str();
}

std::string ptx_symbol(StringRef name) {
  std::string symbol;
  for (const char letter : name) {
    if (isAlnum(letter) || letter == '_') {
      symbol += letter;
    } else {
      symbol += "$" + toHex(StringRef(&letter, 1));
    }
  }
  return symbol;
}

}  // namespace tandem::compiler::gpu
