#include "compiler/ir/targets.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>

using namespace llvm;

namespace tandem::compiler {
namespace {

void initialize_all() {
  for (void (*initialize)() :
       {LLVMInitializeX86TargetInfo, LLVMInitializeX86Target, LLVMInitializeX86TargetMC,
        LLVMInitializeX86AsmPrinter, LLVMInitializeARMTargetInfo, LLVMInitializeARMTarget,
        LLVMInitializeARMTargetMC, LLVMInitializeARMAsmPrinter, LLVMInitializeAArch64TargetInfo,
        LLVMInitializeAArch64Target, LLVMInitializeAArch64TargetMC, LLVMInitializeAArch64AsmPrinter,
        LLVMInitializeNVPTXTargetInfo, LLVMInitializeNVPTXTarget, LLVMInitializeNVPTXTargetMC,
        LLVMInitializeNVPTXAsmPrinter}) {
    initialize();
  }
  // The options are those of our own hidden copy of LLVM.
  const auto set = [](StringRef option, StringRef value) {
    cl::getRegisteredOptions().at(option)->addOccurrence(0, "", value);
  };
  // It would call routines for converting 128-bit integers, which 32-bit hosts lack.
  set("expand-fp-convert-bits", "64");
  // With fewer blocks than this, it starts over after each change to the flow.
  set("cgpp-huge-func", "100");
}

}  // namespace

void register_targets() {
  static std::once_flag registered;
  std::call_once(registered, initialize_all);
}

}  // namespace tandem::compiler
