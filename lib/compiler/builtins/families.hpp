// The builtins that have thousands of overloads and a few instructions each. Their code is made from the
// name.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <functional>

#include "compiler/builtins/signature.hpp"

namespace tandem::compiler::builtins {

using Builder = llvm::IRBuilder<>;
using Arguments = llvm::ArrayRef<llvm::Value*>;

// Emits a builtin's code and returns its result: null if there is none.
using Body = std::function<llvm::Value*(Builder&, Arguments)>;

// Each gives an empty body for a signature outside its family.
Body conversion(const Signature& signature);
Body vector_load(const Signature& signature);
Body vector_store(const Signature& signature);
Body async_copy(const Signature& signature);
Body atomic(const Signature& signature);
Body relation(const Signature& signature);
Body selection(const Signature& signature);
Body sub_group(const Signature& signature);
Body vector_form(const Signature& signature);
Body half_form(const Signature& signature);

// Makes each contracted a * b + c on halves a sum of floats, rounded to half. The product is exact there, so
// the result is the same with and without fused multiply-add.
void contract_halves_in_float(llvm::Module& module);

enum class Rounding { unspecified, nearest_even, toward_zero, upward, downward };

// Removes a suffix such as "_rtz" from the front of `text`.
Rounding take_rounding(std::string_view& text);

// Converts between floating types, or vectors of them.
llvm::Value* convert_floating(Builder& builder, llvm::Value* value, llvm::Type* to, Rounding rounding);

// Gives floats that round to the same halves as `value`, which holds floats or doubles.
llvm::Value* narrow_for_half(Builder& builder, llvm::Value* value);

// Leaves other types as they are.
llvm::Value* half_to_float(Builder& builder, llvm::Value* value);

inline bool has_halves(const llvm::Type* type) { return type->getScalarType()->isHalfTy(); }

inline llvm::Type* type_of(Builder& builder, const Scalar& scalar, unsigned width) {
  llvm::Type* element = builder.getIntNTy(scalar.bits);
  if (scalar.is_floating()) {
    element = scalar.bits == 16   ? builder.getHalfTy()
              : scalar.bits == 32 ? builder.getFloatTy()
                                  : builder.getDoubleTy();
  }
  return width == 1 ? element : llvm::FixedVectorType::get(element, width);
}

inline llvm::Value* bits_of(Builder& builder, llvm::Value* value) {
  llvm::Type* type = value->getType();
  return builder.CreateBitCast(value, type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits())));
}

inline llvm::Value* sign_bit(Builder& builder, llvm::Value* value) {
  return builder.CreateIsNeg(bits_of(builder, value));
}

}  // namespace tandem::compiler::builtins
