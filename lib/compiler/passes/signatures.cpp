#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/address.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/calls.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// Not every processor can pass a half, or a vector of truth values.
Type* carrier_of(Type* type) {
  Type* scalar = type->getScalarType();
  if (scalar->isIntegerTy(1)) return Type::getInt32Ty(type->getContext());
  return scalar->isHalfTy() ? Type::getInt16Ty(type->getContext()) : scalar;
}

SmallVector<Value*> take_apart(IRBuilder<>& builder, Value* value) {
  SmallVector<Value*> parts;
  for (unsigned index = 0; index < component_count(value->getType()); ++index) {
    Value* part = value->getType()->isVectorTy() ? builder.CreateExtractElement(value, index) : value;
    parts.push_back(builder.CreateZExtOrBitCast(part, carrier_of(part->getType())));
  }
  return parts;
}

Value* put_together(IRBuilder<>& builder, Type* type, function_ref<Value*(unsigned)> part) {
  if (type->isPointerTy()) return builder.CreateAddrSpaceCast(part(0), type);
  if (!type->isVectorTy()) return builder.CreateTruncOrBitCast(part(0), type);
  Value* vector = PoisonValue::get(type);
  for (unsigned index = 0; index < component_count(type); ++index)
    vector = builder.CreateInsertElement(
        vector, builder.CreateTruncOrBitCast(part(index), type->getScalarType()), index);
  return vector;
}

SmallVector<Value*> given_for(const Argument& parameter) {
  SmallVector<Value*> given;
  for (const User* call : parameter.getParent()->users())
    given.push_back(call->getOperand(parameter.getArgNo()));
  return given;
}

Type* passed_type(const Argument& parameter) {
  Type* type = parameter.getType();
  if (!type->isPointerTy() || type->getPointerAddressSpace() != generic_space) return carrier_of(type);
  SmallVector<const Value*> objects;
  for (const Value* pointer : given_for(parameter)) getUnderlyingObjects(pointer, objects, nullptr, 0);
  return !objects.empty() && all_equal(map_range(objects, std::mem_fn(&Value::getType)))
             ? objects.front()->getType()
             : type;
}

void rewrite_results(Function& function) {
  for (BasicBlock& block : function) {
    auto* end = dyn_cast<ReturnInst>(block.getTerminator());
    if (!end || !end->getReturnValue()) continue;
    IRBuilder<> builder(end);
    const SmallVector<Value*> parts = take_apart(builder, end->getReturnValue());
    Value* result =
        function.getReturnType()->isStructTy() ? PoisonValue::get(function.getReturnType()) : parts.front();
    if (function.getReturnType()->isStructTy())
      for (auto [index, part] : enumerate(parts)) result = builder.CreateInsertValue(result, part, index);
    end->setOperand(0, result);
  }
}

void rewrite_call(CallInst& call, Function& callee, ArrayRef<Argument*> passed) {
  IRBuilder<> builder(&call);
  SmallVector<Value*> arguments;
  for (const Argument* parameter : passed)
    for (Value* part : take_apart(builder, call.getArgOperand(parameter->getArgNo())))
      arguments.push_back(part->getType()->isPointerTy()
                              ? builder.CreateAddrSpaceCast(part, callee.getArg(arguments.size())->getType())
                              : part);
  Value* result = builder.CreateCall(&callee, arguments);
  if (!call.getType()->isVoidTy()) {
    call.replaceAllUsesWith(put_together(builder, call.getType(), [&](unsigned index) {
      return result->getType()->isStructTy() ? builder.CreateExtractValue(result, index) : result;
    }));
  }
  call.eraseFromParent();
}

void simplify(Function& function) {
  SmallVector<Argument*> passed;
  SmallVector<Type*> types;
  for (Argument& parameter : function.args()) {
    if (parameter.hasByValAttr())
      copy_by_value(parameter, parameter.getParamByValType(), parameter.getParamAlign().valueOrOne());
    const SmallVector<Value*> given = given_for(parameter);
    if (isa<Constant>(given.front()) && all_equal(given)) parameter.replaceAllUsesWith(given.front());
    if (parameter.use_empty()) continue;
    passed.push_back(&parameter);
    types.append(component_count(parameter.getType()), passed_type(parameter));
  }
  Type* result = carrier_of(function.getReturnType());
  if (function.getReturnType()->isVectorTy())
    result = StructType::get(function.getContext(),
                             SmallVector<Type*>(component_count(function.getReturnType()), result));

  Function* simplified = move_body(function, result, types);
  IRBuilder<> builder(&simplified->front().front());
  // A pointer at a distance from its object may be anywhere, and come back only in the callee.
  const auto is_small_object = [&](Value* pointer) {
    pointer = pointer->stripPointerCasts();
    return isa<Argument, GlobalVariable>(pointer) && is_in_small_object(pointer, function.getDataLayout());
  };
  Argument* next = simplified->arg_begin();
  for (Argument* parameter : passed) {
    if (parameter->getType()->isPointerTy() && all_of(given_for(*parameter), is_small_object))
      next->addAttr(Attribute::get(function.getContext(), small_attribute));
    parameter->replaceAllUsesWith(
        put_together(builder, parameter->getType(), [&](unsigned) { return next++; }));
  }
  rewrite_results(*simplified);
  for (User* call : make_early_inc_range(function.users()))
    rewrite_call(*cast<CallInst>(call), *simplified, passed);
  function.eraseFromParent();
}

}  // namespace

void copy_by_value(Argument& parameter, Type* type, Align align) {
  IRBuilder<> builder(&parameter.getParent()->front().front());
  AllocaInst* copy = builder.CreateAlloca(type);
  copy->setAlignment(align);
  parameter.replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, align, &parameter, align, copy->getDataLayout().getTypeAllocSize(type));
}

void simplify_signatures(Function& kernel) {
  const SmallVector<Function*> functions = callees_first(kernel);
  for (Function* function : drop_begin(reverse(functions))) simplify(*function);
}

}  // namespace tandem::compiler
