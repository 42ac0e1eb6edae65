#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/ir/program.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

Value* element_of(IRBuilder<>& builder, Value* value, unsigned index) {
  return value->getType()->isVectorTy() ? builder.CreateExtractElement(value, index) : value;
}

// Bits [first, first + width) of a value. All our targets are little-endian.
Value* bits_of(IRBuilder<>& builder, Value* value, unsigned first, unsigned width) {
  const unsigned each = value->getType()->getScalarSizeInBits();
  Value* result = nullptr;
  for (unsigned index = first / each; index * each < first + width; ++index) {
    Value* bits = builder.CreateBitCast(element_of(builder, value, index), builder.getIntNTy(each));
    if (index * each < first) bits = builder.CreateLShr(bits, first - index * each);
    bits = builder.CreateZExtOrTrunc(bits, builder.getIntNTy(width));
    if (index * each > first) bits = builder.CreateShl(bits, index * each - first);
    result = result ? builder.CreateOr(result, bits) : bits;
  }
  return result;
}

Value* expand_cast(BitCastInst& cast) {
  IRBuilder<> builder(&cast);
  Type* type = cast.getType();
  const unsigned width = type->getScalarSizeInBits();
  Value* result = PoisonValue::get(type);
  for (unsigned index = 0; index < component_count(type); ++index) {
    Value* element = builder.CreateBitCast(bits_of(builder, cast.getOperand(0), index * width, width),
                                           type->getScalarType());
    result = type->isVectorTy() ? builder.CreateInsertElement(result, element, index) : element;
  }
  return result;
}

Value* expand_reduction(IntrinsicInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  if (!is_contained({Intrinsic::vector_reduce_add, Intrinsic::vector_reduce_mul, Intrinsic::vector_reduce_and,
                     Intrinsic::vector_reduce_or, Intrinsic::vector_reduce_xor},
                    id)) {
    return nullptr;
  }
  IRBuilder<> builder(&call);
  Value* vector = call.getArgOperand(0);
  const auto opcode = static_cast<Instruction::BinaryOps>(getArithmeticReductionInstruction(id));
  Value* result = element_of(builder, vector, 0);
  for (unsigned index = 1; index < component_count(vector->getType()); ++index)
    result = builder.CreateBinOp(opcode, result, element_of(builder, vector, index));
  return result;
}

}  // namespace

void expand_vector_casts(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    Value* expanded = nullptr;
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) expanded = expand_reduction(*call);
    if (auto* cast = dyn_cast<BitCastInst>(&instruction);
        cast && (component_count(cast->getSrcTy()) != component_count(cast->getType()) ||
                 cast->getSrcTy()->isVectorTy() != cast->getType()->isVectorTy())) {
      expanded = expand_cast(*cast);
    }
    if (!expanded) continue;
    instruction.replaceAllUsesWith(expanded);
    instruction.eraseFromParent();
  }
}

}  // namespace tandem::compiler
