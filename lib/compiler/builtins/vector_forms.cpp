// The library holds scalar functions with results in private memory. This derives their other overloads:
// for vectors, for vectors mixed with scalars, and for results in other address spaces.

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

#include "compiler/builtins/families.hpp"
#include "compiler/builtins/library.hpp"

namespace tandem::compiler::builtins {
namespace {

using llvm::Value;

bool is_scalar(const Value* value) {
  return value->getType()->isIntegerTy() || value->getType()->isFloatingPointTy();
}

// Such as the query for fused multiply-add: the same for all elements.
bool is_constant_call(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->arg_empty() && call->doesNotAccessMemory();
}

bool is_element_wise(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::ReturnInst>(instruction)) return true;
  if (!is_scalar(&instruction)) return false;
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    return is_constant_call(*call) || llvm::isTriviallyVectorizable(call->getIntrinsicID());
  }
  return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst, llvm::SelectInst, llvm::CastInst,
                   llvm::FreezeInst>(instruction);
}

bool is_straight_line(const llvm::Function& function) {
  return function.size() == 1 && llvm::all_of(function.front(), is_element_wise) &&
         llvm::all_of(function.args(), [](const Value& argument) { return is_scalar(&argument); });
}

// Copies straight-line code with vector types, which is far less to compile than a call for each element.
Value* widen(Builder& builder, llvm::Function& scalar, Arguments arguments, unsigned width) {
  llvm::DenseMap<const Value*, Value*> widened;
  auto wide = [&](Value* value) {
    return llvm::isa<llvm::Constant>(value) ? builder.CreateVectorSplat(width, value) : widened.at(value);
  };
  for (const llvm::Argument& parameter : scalar.args()) {
    Value* argument = arguments[parameter.getArgNo()];
    widened[&parameter] = is_scalar(argument) ? builder.CreateVectorSplat(width, argument) : argument;
  }

  for (llvm::Instruction& instruction : llvm::drop_end(scalar.front())) {
    llvm::Type* type = llvm::FixedVectorType::get(instruction.getType(), width);
    Value* result = nullptr;
    if (is_constant_call(instruction)) {
      result = builder.CreateVectorSplat(width, builder.Insert(instruction.clone()));
    } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      llvm::SmallVector<Value*> operands;
      for (Value* operand : call->args()) {
        const bool is_flag =
            llvm::isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(), operands.size(), nullptr);
        operands.push_back(is_flag ? operand : wide(operand));
      }
      result = builder.CreateIntrinsic(type, call->getIntrinsicID(), operands);
    } else {
      llvm::Instruction* copy = instruction.clone();
      copy->mutateType(type);
      copy->dropUnknownNonDebugMetadata();
      for (llvm::Use& operand : copy->operands()) operand.set(wide(operand.get()));
      result = builder.Insert(copy);
    }
    widened[&instruction] = result;
  }
  return wide(scalar.front().getTerminator()->getOperand(0));
}

Value* gather(Builder& builder, llvm::ArrayRef<Value*> elements) {
  if (elements.size() == 1) return elements[0];
  Value* vector = llvm::PoisonValue::get(llvm::FixedVectorType::get(elements[0]->getType(), elements.size()));
  for (size_t i = 0; i < elements.size(); ++i) vector = builder.CreateInsertElement(vector, elements[i], i);
  return vector;
}

// A pointer, if there is one, is the last parameter and receives a second result.
Value* call_for_each_element(Builder& builder, llvm::Function& scalar, Arguments arguments,
                             const Parameter& last, unsigned width) {
  llvm::Type* second_type = type_of(builder, *last.scalar, 1);
  Value* second = last.is_pointer ? builder.CreateAlloca(second_type) : nullptr;
  llvm::SmallVector<Value*> results;
  llvm::SmallVector<Value*> second_results;
  for (unsigned i = 0; i < width; ++i) {
    llvm::SmallVector<Value*> operands;
    for (Value* argument : arguments) {
      operands.push_back(argument->getType()->isVectorTy() ? builder.CreateExtractElement(argument, i)
                                                           : argument);
    }
    if (second != nullptr) operands.back() = second;
    results.push_back(builder.CreateCall(&scalar, operands));
    if (second != nullptr) second_results.push_back(builder.CreateLoad(second_type, second));
  }
  if (second != nullptr) {
    builder.CreateAlignedStore(gather(builder, second_results), arguments.back(),
                               llvm::Align(last.scalar->bits / 8));
  }
  return gather(builder, results);
}

}  // namespace

Body vector_form(const Signature& signature) {
  const auto& parameters = signature.parameters;
  unsigned width = 1;
  for (const Parameter& parameter : parameters) width = std::max(width, parameter.width);
  for (const Parameter& parameter : parameters) {
    const bool is_operand = parameter.is_number() && (parameter.width == 1 || parameter.width == width);
    const bool is_result =
        parameter.points_to_number() && parameter.width == width && &parameter == &parameters.back();
    if (!is_operand && !is_result) return {};
  }
  std::string symbol = signature.scalar_symbol();
  if (parameters.empty() || !library_has(symbol)) return {};

  return [symbol = std::move(symbol), last = parameters.back(), width](Builder& builder,
                                                                       Arguments arguments) -> Value* {
    llvm::Function* scalar = load_from_library(*builder.GetInsertBlock()->getModule(), symbol);
    if (scalar == nullptr || !llvm::VectorType::isValidElementType(scalar->getReturnType())) return nullptr;
    return width > 1 && is_straight_line(*scalar)
               ? widen(builder, *scalar, arguments, width)
               : call_for_each_element(builder, *scalar, arguments, last, width);
  };
}

}  // namespace tandem::compiler::builtins
