// SPIR-V to the LLVM IR that Clang would make of the same program.
#pragma once

#include <llvm/IR/FMF.h>

#include <memory>

#include "binary/spirv.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace tandem::spirv {

// The module flag of a program that takes the addresses of functions, or calls through them.
inline constexpr const char* flag_function_pointers = "tandem.function-pointers";

struct ReadOptions {
  uint32_t address_bits = 64;
  llvm::FastMathFlags liberties;
  bool needs_uniform_groups = false;
};

// Throws std::runtime_error with a reason, whatever is wrong with the module.
std::unique_ptr<llvm::Module> read_module(llvm::LLVMContext& context, const Stream& stream,
                                          const ReadOptions& options);

}  // namespace tandem::spirv
