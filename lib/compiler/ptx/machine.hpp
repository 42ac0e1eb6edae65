// LLVM's code generator for PTX.
#pragma once

#include <llvm/Target/TargetMachine.h>

namespace tandem::compiler::gpu {

class Machine {
 public:
  explicit Machine(const std::string& target);

  llvm::TargetMachine* get() const { return machine_.get(); }
  unsigned architecture() const { return architecture_; }

  void adopt(llvm::Module& module) const;
  // The module has NVPTX's address spaces.
  std::string emit(llvm::Module& module) const;

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  unsigned architecture_ = 0;
};

// Different names give different symbols.
std::string ptx_symbol(llvm::StringRef name);

}  // namespace tandem::compiler::gpu
