// Conversions between float and half, from operations that every vector unit has. They take scalars or
// vectors, round to nearest, and give the same results when float subnormals are flushed.
#pragma once

#include "compiler/builtins/families.hpp"

namespace tandem::compiler::builtins {

llvm::Value* soft_half_to_float(Builder& builder, llvm::Value* half);
llvm::Value* soft_float_to_half(Builder& builder, llvm::Value* single);

// Both of them, in a third of the operations.
llvm::Value* soft_round_like_half(Builder& builder, llvm::Value* single);

}  // namespace tandem::compiler::builtins
