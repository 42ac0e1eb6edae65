// LLVM's code generator for one target.
#pragma once

#include <llvm/Target/TargetMachine.h>

#include "binary/cpu_abi.hpp"
#include "compiler/cpu/tactics.hpp"

namespace tandem::compiler {

struct Object {
  std::string bytes;
  uint64_t stack_bytes = 0;
};

class Machine {
 public:
  explicit Machine(const cpu::Target& target, const Tactics& tactics = {});

  llvm::TargetMachine* get() const { return machine_.get(); }
  const VectorUnit& unit() const { return unit_; }

  // Gives the module this target's triple and layout.
  void adopt(llvm::Module& module) const;
  void set_attributes(llvm::Function& function) const;
  Object emit(llvm::Module& module) const;

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  VectorUnit unit_{};
};

}  // namespace tandem::compiler
