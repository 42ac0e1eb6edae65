#include "compiler/builtins/c_math.hpp"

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
  const StringRef name = Intrinsic::getBaseName(id).rsplit('.').second;
  std::string symbol = ("_Z" + Twine(name.size()) + name).str();
  for (size_t i = 0; i < arguments.size(); ++i)
    symbol += type->isHalfTy() ? "Dh" : type->isFloatTy() ? "f" : "d";
  const SmallVector<Type*, 2> parameters(arguments.size(), type);
  return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                                symbol, FunctionType::get(type, parameters, false)),
                            arguments);
}

// Null for what needs no library.
Value* replacement(CallInst& call) {
  IRBuilder<> builder(&call);
  const Intrinsic::ID id = call.getIntrinsicID();
  if (is_contained(namesakes, id)) return call_namesake(builder, id, SmallVector<Value*, 2>(call.args()));
  const auto rounded = [&](Intrinsic::ID rounding) {
    return builder.CreateUnaryIntrinsic(rounding, call.getArgOperand(0));
  };
  switch (id) {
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
