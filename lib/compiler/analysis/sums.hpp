// Buffers that a kernel only adds to.
#pragma once

#include <llvm/IR/Function.h>

namespace tandem::compiler {

// An atomic addition or subtraction of integers in global memory, which orders nothing and has no reader.
bool is_blind_addition(const llvm::Value& value);

// The size of the integers. Zero if the kernel may do anything else with the buffer or its address.
uint8_t bytes_of_sums(llvm::Function& kernel, const llvm::Argument& buffer);

}  // namespace tandem::compiler
