// The kernels that a program does not declare. binary/special_kernels.hpp describes them.
#pragma once

namespace llvm {
class Module;
}

namespace tandem::compiler {

// Appends them to a linked program. The calls that enqueue a block then hold its kernel's name, not its
// address. Throws std::runtime_error.
void add_kernels(llvm::Module& program);

}  // namespace tandem::compiler
