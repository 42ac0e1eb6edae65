// The kernel's parameters, and the argument block that they come from.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "binary/cpu_abi.hpp"

namespace tandem::compiler {

// Tells the optimiser what the variant assumes, and gives each work-item its own copy of a struct.
void describe_parameters(llvm::Function& kernel, const KernelInfo& info, const cpu::Variant& variant);

// Visits the parameters and loads that give 32 or 64 bits of the argument block.
void for_each_argument_integer(llvm::Function& kernel, const KernelInfo& info,
                               llvm::function_ref<void(llvm::Value&, size_t offset, ArgumentKind)> visit);

// Puts in the variant's known words, wherever the kernel reads one.
// Sound because the argument block is constant, and the code serves only launches that have those words.
void fold_known_words(llvm::Function& kernel, const KernelInfo& info, const cpu::Variant& variant);

// The values for the first parameters of `region`, which are the kernel's.
llvm::SmallVector<llvm::Value*> load_arguments(llvm::IRBuilder<>& builder, llvm::Value* block,
                                               llvm::Value* local_memory, const llvm::Function& region,
                                               const KernelInfo& info);

}  // namespace tandem::compiler
