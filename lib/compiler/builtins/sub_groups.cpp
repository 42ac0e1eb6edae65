// The sub-group functions that exist for every type. kernel-lib/sub_groups.cl has the others.

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Module.h>

#include "compiler/builtins/families.hpp"

namespace tandem::compiler::builtins {
namespace {

using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

llvm::CallInst* call(Builder& builder, const llvm::Twine& name, llvm::Type* result,
                     Arguments arguments = {}) {
  llvm::SmallVector<llvm::Type*> parameters;
  for (Value* argument : arguments) parameters.push_back(argument->getType());
  llvm::CallInst* made = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          ("__tandem_sub_group_" + name).str(), llvm::FunctionType::get(result, parameters, false)),
      arguments);
  made->setConvergent();
  return made;
}

// The first argument is the value, and the result has its type.
Value* collective(Builder& builder, llvm::StringRef name, Arguments arguments) {
  llvm::Type* type = arguments.front()->getType();
  return call(builder, name + (type->isIntegerTy() ? ".i" : ".f") + llvm::Twine(type->getScalarSizeInBits()),
              type, arguments);
}

Value* own_lane(Builder& builder) { return call(builder, "lane", builder.getInt32Ty()); }
Value* ballot(Builder& builder, Value* predicate) {
  return call(builder, "ballot", builder.getInt64Ty(), predicate);
}

Value* first_active_lane(Builder& builder) {
  Value* lane =
      builder.CreateBinaryIntrinsic(Intrinsic::cttz, ballot(builder, builder.getTrue()), builder.getFalse());
  return builder.CreateTrunc(lane, builder.getInt32Ty());
}

Value* value_in(Builder& builder, Value* lane, Value* value) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value->getType());
  if (!vector) return collective(builder, "shuffle", {value, lane});
  Value* result = value;
  for (unsigned i = 0; i < vector->getNumElements(); ++i)
    result = builder.CreateInsertElement(result,
                                         value_in(builder, lane, builder.CreateExtractElement(value, i)), i);
  return result;
}

// The primitive takes lanes modulo the sub-group's largest size.
Body exchange(std::string_view name, size_t arity) {
  const auto from = [](auto source) -> Body {
    return [=](Builder& builder, Arguments arguments) {
      return value_in(builder, source(builder, arguments), arguments[0]);
    };
  };
  const auto relative = [&](llvm::Instruction::BinaryOps operation) {
    return from([=](Builder& builder, Arguments arguments) {
      return builder.CreateBinOp(operation, own_lane(builder), arguments[1]);
    });
  };
  if (arity == 1 && name == "broadcast_first")
    return from([](Builder& builder, Arguments) { return first_active_lane(builder); });
  if (arity == 3 && name == "clustered_rotate") {
    return from([](Builder& builder, Arguments arguments) {
      Value* lane = own_lane(builder);
      Value* changed = builder.CreateXor(builder.CreateAdd(lane, arguments[1]), lane);
      return builder.CreateXor(
          lane, builder.CreateAnd(changed, builder.CreateSub(arguments[2], builder.getInt32(1))));
    });
  }
  if (arity != 2) return {};
  if (name == "shuffle" || name == "broadcast" || name == "non_uniform_broadcast")
    return from([](Builder&, Arguments arguments) { return arguments[1]; });
  if (name == "shuffle_xor") return relative(llvm::Instruction::Xor);
  if (name == "shuffle_up") return relative(llvm::Instruction::Sub);
  return name == "shuffle_down" || name == "rotate" ? relative(llvm::Instruction::Add) : Body{};
}

Value* all_equal(Builder& builder, Arguments arguments) {
  Value* first = value_in(builder, first_active_lane(builder), arguments[0]);
  Value* differs = first->getType()->isFPOrFPVectorTy() ? builder.CreateFCmpUNE(first, arguments[0])
                                                        : builder.CreateICmpNE(first, arguments[0]);
  if (differs->getType()->isVectorTy()) differs = builder.CreateOrReduce(differs);
  return builder.CreateZExt(builder.CreateIsNull(ballot(builder, differs)), builder.getInt32Ty());
}

Intrinsic::ID reduction_named(llvm::StringRef name, const Scalar& type) {
  llvm::StringSwitch<Intrinsic::ID> choice(name);
  if (type.is_floating()) {
    return choice.Case("add", Intrinsic::vector_reduce_fadd)
        .Case("mul", Intrinsic::vector_reduce_fmul)
        .Case("min", Intrinsic::vector_reduce_fmin)
        .Case("max", Intrinsic::vector_reduce_fmax)
        .Default(Intrinsic::not_intrinsic);
  }
  return choice.Case("add", Intrinsic::vector_reduce_add)
      .Case("mul", Intrinsic::vector_reduce_mul)
      .Case("min", type.is_signed() ? Intrinsic::vector_reduce_smin : Intrinsic::vector_reduce_umin)
      .Case("max", type.is_signed() ? Intrinsic::vector_reduce_smax : Intrinsic::vector_reduce_umax)
      .Case("and", Intrinsic::vector_reduce_and)
      .Case("or", Intrinsic::vector_reduce_or)
      .Case("xor", Intrinsic::vector_reduce_xor)
      .Default(Intrinsic::not_intrinsic);
}

Body arithmetic(std::string_view name, size_t arity, const Scalar& type) {
  take(name, "non_uniform_");
  const bool is_clustered = take(name, "clustered_");
  const bool reduces = take(name, "reduce_");
  const bool is_exclusive = !reduces && take(name, "scan_exclusive_");
  if (!reduces && !is_exclusive && !take(name, "scan_inclusive_")) return {};
  const bool is_logical = take(name, "logical_");
  const Intrinsic::ID reduction = reduction_named(name, type);
  if (!reduction || arity != (is_clustered ? 2 : 1) || (is_logical && type.is_floating())) return {};

  return [=](Builder& builder, Arguments arguments) {
    Value* value = arguments[0];
    if (is_logical) value = builder.CreateZExt(builder.CreateIsNotNull(value), value->getType());
    Value* detail = !reduces       ? builder.getInt32(is_exclusive)
                    : is_clustered ? arguments[1]
                                   : call(builder, "size", builder.getInt32Ty());
    value = collective(builder, reduces ? "reduce" : "scan", {value, builder.getInt32(reduction), detail});
    return is_logical ? builder.CreateAnd(value, 1) : value;
  };
}

}  // namespace

Body sub_group(const Signature& signature) {
  std::string_view name = signature.name;
  const std::vector<Parameter>& parameters = signature.parameters;
  const auto is_word = [](const Parameter& each) { return each.is_index() && each.scalar->bits == 32; };
  if (!take(name, "sub_group_") || parameters.empty() || !parameters[0].is_number() ||
      !llvm::all_of(llvm::drop_begin(parameters), is_word))
    return {};
  if (name == "non_uniform_all_equal" && parameters.size() == 1) return all_equal;
  if (Body body = exchange(name, parameters.size())) return body;
  return parameters[0].width == 1 ? arithmetic(name, parameters.size(), *parameters[0].scalar) : Body{};
}

}  // namespace tandem::compiler::builtins
