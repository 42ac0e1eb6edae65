// Computing with halves in float. A float has 13 more bits, so its functions' errors vanish in the one
// rounding at the end, and its range holds every intermediate value.

#include <llvm/IR/Module.h>

#include "compiler/builtins/families.hpp"

namespace tandem::compiler::builtins {
namespace {

using llvm::Value;

// Their native_ forms have ten bits to spare, over the whole range of half.
constexpr std::string_view served_by_native[] = {"exp", "exp2", "exp10", "log", "log2", "log10", "powr"};

bool is_half(const Parameter& parameter) {
  return parameter.scalar != nullptr && parameter.scalar->name == "half";
}

Signature with_floats(Signature signature) {
  std::string_view name = "float";
  const Scalar* single = take_scalar(name);
  for (Parameter& parameter : signature.parameters) {
    if (is_half(parameter)) parameter.scalar = single;
  }
  if (llvm::is_contained(served_by_native, signature.name)) signature.name.insert(0, "native_");
  return signature;
}

Value* rounded(Builder& builder, Value* value) {
  llvm::Type* type = value->getType();
  return type->isFPOrFPVectorTy() ? builder.CreateFPTrunc(value, type->getWithNewType(builder.getHalfTy()))
                                  : value;
}

}  // namespace

Value* half_to_float(Builder& builder, Value* value) {
  llvm::Type* type = value->getType();
  return has_halves(type) ? builder.CreateFPExt(value, type->getWithNewType(builder.getFloatTy())) : value;
}

Body half_form(const Signature& signature) {
  if (llvm::none_of(signature.parameters, is_half)) return {};
  const Signature wide = with_floats(signature);
  Body in_float = vector_form(wide);
  if (!in_float) return {};

  const bool stores_half = signature.parameters.back().is_pointer && is_half(signature.parameters.back());
  return [in_float = std::move(in_float), last = wide.parameters.back(), stores_half](
             Builder& builder, Arguments arguments) -> Value* {
    llvm::Type* second_type = type_of(builder, *last.scalar, last.width);
    llvm::SmallVector<Value*> operands;
    for (Value* argument : arguments) operands.push_back(half_to_float(builder, argument));
    if (stores_half) operands.back() = builder.CreateAlloca(second_type);
    Value* result = in_float(builder, operands);
    if (stores_half) {
      builder.CreateAlignedStore(rounded(builder, builder.CreateLoad(second_type, operands.back())),
                                 arguments.back(), llvm::Align(2));
    }
    return result != nullptr ? rounded(builder, result) : nullptr;
  };
}

void contract_halves_in_float(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.getIntrinsicID() != llvm::Intrinsic::fmuladd || !has_halves(function.getReturnType()))
      continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      Builder builder(call);
      llvm::SmallVector<Value*> operands;
      for (Value* operand : call->args()) operands.push_back(half_to_float(builder, operand));
      Value* sum = builder.CreateIntrinsic(operands[0]->getType(), llvm::Intrinsic::fmuladd, operands);
      call->replaceAllUsesWith(rounded(builder, sum));
      call->eraseFromParent();
    }
  }
}

}  // namespace tandem::compiler::builtins
