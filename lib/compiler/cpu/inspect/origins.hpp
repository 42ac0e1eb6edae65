// Follows pointers back to the argument or the variable that they point into, as the kernel runs.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "binary/kernel_info.hpp"

namespace tandem::compiler {

struct Origin {
  llvm::Value* name;    // a string for the report
  llvm::Value* offset;  // of the pointer in the object
  llvm::Value* size;    // of the object; cpu::unknown_bytes if nothing is known
};

class Origins {
 public:
  Origins(llvm::Function& kernel, const KernelInfo& info);

  // Adds the code that computes it, right behind the pointer's own.
  Origin of(llvm::Value* pointer);

 private:
  Origin whole(const llvm::Twine& name, llvm::Value* size);
  Origin derive(llvm::Value* pointer);
  Origin join(llvm::PHINode& phi);
  Origin search(llvm::Instruction& pointer);
  bool is_from_image(const llvm::Instruction& pointer) const;

  const KernelInfo& info_;
  llvm::IRBuilder<> builder_;
  llvm::IntegerType* word_;
  Origin unknown_{};
  llvm::SmallVector<llvm::Value*> objects_;  // the pointer arguments and the program's variables
  llvm::DenseMap<llvm::Value*, Origin> known_;
};

}  // namespace tandem::compiler
