#include "compiler/prepare.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <stdexcept>

#include "compiler/builtins/import.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/legalise.hpp"

namespace tandem::compiler {
namespace {

// What the kernels of a program must find at one address. The prefix keeps it apart from host imports.
Globals name_shared_variables(llvm::Module& module) {
  Globals shared = reachable_from(shared_variables(module));
  for (llvm::GlobalValue* variable : shared) {
    variable->setName("tandem.variable." + variable->getName().str());
    variable->setLinkage(llvm::GlobalValue::ExternalLinkage);
    variable->setVisibility(llvm::GlobalValue::DefaultVisibility);
  }
  return shared;
}

// A program may call its functions `free` or `fmod`, which must mean nothing to LLVM or the kernel library.
void hide_all_but(llvm::Module& module, const llvm::Function& kernel) {
  for (llvm::GlobalValue& global : module.global_values()) {
    if (&global == &kernel || global.isDeclarationForLinker()) continue;
    global.setLinkage(llvm::GlobalValue::PrivateLinkage);
    if (llvm::isa<llvm::Function>(global)) global.setName(global.getName().str() + ".user");
  }
}

void use_c_convention(llvm::Module& module) {
  for (llvm::Function& function : module) {
    function.setCallingConv(llvm::CallingConv::C);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        call->setCallingConv(llvm::CallingConv::C);
    }
  }
}

}  // namespace

std::span<const Legalisation> legalisations() {
  static constexpr Legalisation all[] = {{"lower-printf", lower_printf},
                                         {"import-builtins", import_builtins},
                                         {"explicit-layout", make_layout_explicit},
                                         {"lower-opaque-types", lower_opaque_types},
                                         {"guard-division", guard_division},
                                         {"use-c-convention", use_c_convention}};
  return all;
}

std::unique_ptr<llvm::Module> prepare_kernel(llvm::LLVMContext& context, const Module& program,
                                             std::string_view name, bool keep_lines, Library library) {
  std::unique_ptr<llvm::Module> module = open_bitcode(context, program.bitcode);
  llvm::Function* kernel = module->getFunction(name);
  if (!kernel || kernel->isDeclaration()) throw std::runtime_error("there is no kernel " + std::string(name));
  const bool has_sub_groups =
      llvm::any_of(*module, [](const llvm::Function& each) { return each.getName().contains("sub_group_"); });
  keep_lines |=
      has_flag(*module, flag_debug) || (has_sub_groups && llvm::any_of(*module, needs_lines_for_loops));
  if (!keep_lines) llvm::StripDebugInfo(*module);

  for (llvm::GlobalValue* shared : name_shared_variables(*module)) {
    auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(shared);
    if (!variable) continue;
    variable->setDSOLocal(false);
    if (variable->isConstant())
      variable->setLinkage(llvm::GlobalValue::AvailableExternallyLinkage);
    else
      variable->setInitializer(nullptr);
  }
  keep_only(*module, reachable_from({kernel}));
  hide_all_but(*module, *kernel);
  kernel->setLinkage(llvm::GlobalValue::ExternalLinkage);

  if (library == Library::gpu) module->setModuleFlag(llvm::Module::Max, flag_gpu_library, 1);
  for (const Legalisation& each : legalisations()) each.run(*module);
  return module;
}

std::unique_ptr<llvm::Module> prepare_data(llvm::LLVMContext& context, const Module& program) {
  std::unique_ptr<llvm::Module> module = open_bitcode(context, program.bitcode);
  llvm::StripDebugInfo(*module);
  keep_only(*module, name_shared_variables(*module));
  make_layout_explicit(*module);
  return module;
}

}  // namespace tandem::compiler
