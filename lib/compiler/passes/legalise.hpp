// The passes that give a program's IR the meaning of OpenCL C on any target. They precede all optimisation.
#pragma once

namespace llvm {
class Module;
}

namespace tandem::compiler {

// Spells out every offset and size that depends on struct layout, so that the data layout can be replaced.
void make_layout_explicit(llvm::Module& module);

// Images become constant pointers, samplers 32-bit integers, and events private pointers.
// Arrays of them must be gone, as they are after make_layout_explicit.
void lower_opaque_types(llvm::Module& module);

// Integer division gives some value, and never traps, for a zero divisor or an overflow.
void guard_division(llvm::Module& module);

// printf becomes a call to the host, as binary/printf_abi.hpp describes.
void lower_printf(llvm::Module& module);

}  // namespace tandem::compiler
