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
  // A pointer argument or a variable of the program.
  struct Object {
    llvm::Value* start;
    llvm::Value* wider_name;  // for it together with those that it touches
  };

  void add_object(llvm::Value& start, const std::string& name, llvm::Value* size);
  Origin whole(const llvm::Twine& name, llvm::Value* size);
  Origin derive(llvm::Value* pointer);
  Origin join(llvm::PHINode& phi);
  Origin search(llvm::Instruction& pointer);
  bool is_from_image(const llvm::Instruction& pointer) const;

  const KernelInfo& info_;
  llvm::IRBuilder<> builder_;
  llvm::IntegerType* word_;
  Origin unknown_{};
  llvm::SmallVector<Object> objects_;
  llvm::DenseMap<llvm::Value*, Origin> known_;
};

}  // namespace tandem::compiler
