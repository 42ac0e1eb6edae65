// Kernels are written for GPUs, where what C leaves undefined simply gives some value. LLVM would take such
// code to be unreachable, so these passes give it the GPUs' meaning first.
#pragma once

#include <llvm/IR/Module.h>

namespace tandem::compiler {

// Clang stores a component by writing the whole vector back, which would undo what other work-items store in
// the rest. Now only the components that change are written. Must come before all other passes.
void narrow_vector_stores(llvm::Function& function);

// Afterwards no instruction makes poison: integers and addresses wrap, shifts and component indices are taken
// modulo their range, and a conversion out of range, an infinity or a NaN is a value like any other.
void define_behaviour(llvm::Module& module);

// Undefined operands become zero. Passes that move variables into registers leave such operands.
void zero_undefined_operands(llvm::Function& function);

// LLVM takes a variable in memory to be undefined until it is written, and each read of it to differ.
// While the variables are covered it cannot tell, and cannot move them into registers.
void cover_variables(llvm::Function& function);
void uncover_variables(llvm::Function& function);

}  // namespace tandem::compiler
