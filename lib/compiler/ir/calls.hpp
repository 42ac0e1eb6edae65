// The calls between a kernel's own functions. None is recursive or goes through a pointer.
#pragma once

#include <llvm/IR/Function.h>

namespace tandem::compiler {

// Null for anything but a call of a function with a body.
llvm::Function* callee_of(const llvm::Value* value);

bool makes_calls(const llvm::Function& function);

// Unlike a kernel or a region, whose parameters are the same for all work-items.
inline bool is_callee(const llvm::Function& function) { return !function.use_empty(); }

// What the kernel reaches, each before its callers. The kernel is last.
llvm::SmallVector<llvm::Function*> callees_first(llvm::Function& kernel);

// A function of another type that takes over the name, the body and the effects on memory. The caller is left
// to replace the old parameters and calls, and to erase the old function.
llvm::Function* move_body(llvm::Function& function, llvm::Type* result,
                          llvm::ArrayRef<llvm::Type*> parameters);

}  // namespace tandem::compiler
