// What a debugger needs of a kernel that was built with -g. A work-item's variables outlive the function that
// runs a region, so they lie in one record in its private memory, and the function keeps a pointer to that.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

#include "compiler/passes/private_memory.hpp"

namespace tandem::compiler {

class DebugInfo {
 public:
  // Takes a kernel with its calls inlined, and moves the variables of the source into the record.
  DebugInfo(llvm::Function& kernel, ItemMemory& memory);

  // Makes a region that runs one item at a time note which. Gives the stack slot for describe().
  llvm::AllocaInst* note_item(llvm::Function& region) const;

  // The kernel appears as inlined into this function. Without `item`, there are only lines.
  void describe(llvm::Function& item_loops, llvm::AllocaInst* item) const;

 private:
  struct Variable {
    llvm::DILocalVariable* description;
    llvm::DILocation* scope;
    uint64_t offset;   // in the record
    bool is_indirect;  // the record holds its address
  };

  llvm::DICompileUnit* unit_;
  llvm::SmallVector<Variable> variables_;
  uint64_t record_start_ = 0;
  llvm::Align record_align_;
  uint64_t record_bytes_ = 0;
};

}  // namespace tandem::compiler
