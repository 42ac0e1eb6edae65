#include "compiler/builtins/library.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>

#include <stdexcept>

#include "compiler/ir/program.hpp"

namespace tandem::compiler::builtins {
namespace {

// Moves a function between modules of one context. LLVM's linker would first walk all of `module`.
void move_function(llvm::Function& function, llvm::Module& module) {
  llvm::Function* known = function.hasLocalLinkage() ? nullptr : module.getFunction(function.getName());
  if (known != nullptr && function.isDeclaration()) {
    function.replaceAllUsesWith(known);
    return;
  }
  if (known != nullptr) {
    known->replaceAllUsesWith(&function);
    known->eraseFromParent();
  }
  function.removeFromParent();
  module.getFunctionList().push_back(&function);
  if (!function.isDeclaration()) function.setLinkage(llvm::GlobalValue::InternalLinkage);
}

std::span<const ArchiveEntry> entries_in(const llvm::Module& module, std::string_view symbol) {
  if (!has_flag(module, flag_gpu_library)) return entries_for(symbol);
  const std::span<const ArchiveEntry> own = entries_for(std::string(gpu_prefix).append(symbol));
  return own.empty() ? entries_for(symbol) : own;
}

}  // namespace

llvm::Function* load_from_library(llvm::Module& module, std::string_view symbol) {
  llvm::Function* known = module.getFunction(symbol);
  if (known != nullptr && !known->isDeclaration()) return known;

  for (const ArchiveEntry& entry : entries_in(module, symbol)) {
    if (entry.pointer_bits != 0 && entry.pointer_bits != module.getDataLayout().getPointerSizeInBits())
      continue;
    auto part = llvm::parseBitcodeFile({bytes_of(entry.bitcode), "kernel-lib"}, module.getContext());
    if (!part) throw std::runtime_error("the kernel library is damaged: " + llvm::toString(part.takeError()));
    llvm::Function* definition = (*part)->getFunction(symbol);
    if (known != nullptr && known->getFunctionType() != definition->getFunctionType()) {
      throw std::runtime_error("the builtin " + std::string(symbol) + " is declared with a wrong type");
    }
    for (llvm::GlobalVariable& table : llvm::make_early_inc_range((*part)->globals())) {
      table.removeFromParent();
      table.setLinkage(llvm::GlobalValue::InternalLinkage);
      module.insertGlobalVariable(&table);
    }
    for (llvm::Function& function : llvm::make_early_inc_range(**part)) move_function(function, module);
    return definition;
  }
  return nullptr;
}

}  // namespace tandem::compiler::builtins
