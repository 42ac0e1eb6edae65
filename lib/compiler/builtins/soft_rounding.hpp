// floor, ceil, trunc and rint for processors that have no instruction for them: ARMv7, and x86 before SSE4.1.
#pragma once

namespace llvm {
class Function;
class TargetMachine;
}  // namespace llvm

namespace tandem::compiler {

// Spells them out in operations that every vector unit has, where LLVM would call a library for each lane.
void expand_rounding(llvm::Function& function, const llvm::TargetMachine& machine);

}  // namespace tandem::compiler
