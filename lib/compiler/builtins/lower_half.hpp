// Half arithmetic for processors that have none.
#pragma once

namespace llvm {
class Function;
class TargetMachine;
}  // namespace llvm

namespace tandem::compiler {

// Makes each operation on halves one on floats, with a rounding after it, and moves halves about as integers.
// Where the processor cannot convert vectors of halves either, the conversions are spelled out, since LLVM
// would call a library for each lane. The results are the same in every case.
// It leaves pairs of casts for early-cse to remove. instcombine would undo its work.
void lower_half(llvm::Function& function, const llvm::TargetMachine& machine);

// The same for a target that has the conversions.
void lower_half_to_conversions(llvm::Function& function);

}  // namespace tandem::compiler
