#include "compiler/builtins/c_math.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace tandem::compiler::builtins {
namespace {

// OpenCL C has functions of the same names.
constexpr Intrinsic::ID namesakes[] = {
    Intrinsic::acos, Intrinsic::asin,  Intrinsic::atan, Intrinsic::atan2, Intrinsic::cos,   Intrinsic::cosh,
    Intrinsic::exp,  Intrinsic::exp10, Intrinsic::exp2, Intrinsic::log,   Intrinsic::log10, Intrinsic::log2,
    Intrinsic::pow,  Intrinsic::sin,   Intrinsic::sinh, Intrinsic::tan,   Intrinsic::tanh};

std::string code_of(const Type* type) {
  return type->isIntegerTy() ? "i" : type->isHalfTy() ? "Dh" : type->isFloatTy() ? "f" : "d";
}

Value* call_scalar(IRBuilder<>& builder, Intrinsic::ID id, const std::string& codes,
                   ArrayRef<Value*> arguments) {
  const StringRef name = Intrinsic::getBaseName(id).rsplit('.').second;
  auto* type = FunctionType::get(arguments.front()->getType(),
                                 map_to_vector(arguments, std::mem_fn(&Value::getType)), false);
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction(("_Z" + Twine(name.size()) + name + codes).str(), type), arguments);
}

// The builtin gives the second result through a pointer.
Value* call_for_pair(IRBuilder<>& builder, CallInst& call) {
  Value* number = call.getArgOperand(0);
  Type* other = call.getType()->getStructElementType(1);
  AllocaInst* second = IRBuilder<>(&call.getFunction()->front().front()).CreateAlloca(other);
  Value* first = call_scalar(builder, call.getIntrinsicID(),
                             code_of(number->getType()) + "P" + code_of(other), {number, second});
  Value* pair = builder.CreateInsertValue(PoisonValue::get(call.getType()), first, 0);
  return builder.CreateInsertValue(pair, builder.CreateLoad(other, second), 1);
}

Value* call_namesake(IRBuilder<>& builder, Intrinsic::ID id, ArrayRef<Value*> arguments) {
  Type* type = arguments.front()->getType();
  if (const auto* vector = dyn_cast<FixedVectorType>(type)) {
    Value* result = PoisonValue::get(type);
    for (unsigned index = 0; index < vector->getNumElements(); ++index) {
      SmallVector<Value*, 2> components;
      for (Value* argument : arguments) components.push_back(builder.CreateExtractElement(argument, index));
      result = builder.CreateInsertElement(result, call_namesake(builder, id, components), index);
    }
    return result;
  }
  std::string codes;
  for (const Value* argument : arguments) codes += code_of(argument->getType());
  return call_scalar(builder, id, codes, arguments);
}

// Null for what needs no library.
Value* replacement(CallInst& call) {
  IRBuilder<> builder(&call);
  const Intrinsic::ID id = call.getIntrinsicID();
  if (is_contained(namesakes, id) || (id == Intrinsic::fma && call.getType()->getScalarType()->isHalfTy()))
    return call_namesake(builder, id, SmallVector<Value*, 2>(call.args()));
  const auto rounded = [&](Intrinsic::ID rounding) {
    return builder.CreateUnaryIntrinsic(rounding, call.getArgOperand(0));
  };
  switch (id) {
    case Intrinsic::canonicalize: return call.getArgOperand(0);
    case Intrinsic::frexp:
    case Intrinsic::modf: return call_for_pair(builder, call);
    case Intrinsic::lrint:
    case Intrinsic::llrint: return builder.CreateFPToSI(rounded(Intrinsic::rint), call.getType());
    case Intrinsic::lround:
    case Intrinsic::llround: return builder.CreateFPToSI(rounded(Intrinsic::round), call.getType());
    default: return nullptr;
  }
}

}  // namespace

void replace_c_math(Module& module) {
  for (Function& function : module) {
    if (!function.isIntrinsic()) continue;
    for (User* user : make_early_inc_range(function.users())) {
      auto* call = cast<CallInst>(user);
      Value* result = replacement(*call);
      if (!result) break;
      call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
  }
}

}  // namespace tandem::compiler::builtins
