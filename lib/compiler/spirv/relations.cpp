// Comparisons, tests and selection.
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using llvm::CmpInst;
using llvm::Value;

Value* compare(const Operation& operation, CmpInst::Predicate predicate) {
  Value* left = CmpInst::isIntPredicate(predicate) ? operation.integer(0) : operation.floating(0);
  return operation.builder.CreateCmp(predicate, left, operation.value(1, left->getType()));
}

Value* compare_pointers(const Operation& operation, CmpInst::Predicate predicate) {
  Value* left = operation.pointer(0);
  return operation.builder.CreateICmp(predicate, left, operation.value(1, left->getType()));
}

Value* is_among(const Operation& operation, llvm::FPClassTest classes) {
  return operation.builder.createIsFPClass(operation.floating(0), classes);
}

Value* sign_bit(const Operation& operation) {
  Builder& builder = operation.builder;
  llvm::Type* type = operation.floating(0)->getType();
  llvm::Type* bits = type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits()));
  return builder.CreateIsNeg(builder.CreateBitCast(operation.value(0), bits));
}

Value* merge_components(const Operation& operation, llvm::Instruction::BinaryOps opcode) {
  Builder& builder = operation.builder;
  // Clang passes the integers of any() and all() on as they are. A Boolean is its own sign bit.
  Value* vector = builder.CreateIsNeg(operation.integer(0));
  require(vector->getType()->isVectorTy(), "the operand is not a vector");
  Value* merged = builder.CreateExtractElement(vector, uint64_t{0});
  for (unsigned index = 1; index < width_of(vector->getType()); ++index)
    merged = builder.CreateBinOp(opcode, merged, builder.CreateExtractElement(vector, index));
  return merged;
}

Value* select(const Operation& operation) {
  Value* condition = operation.boolean(0);
  llvm::Type* type = operation.result_type();
  require(!condition->getType()->isVectorTy() || width_of(condition->getType()) == width_of(type),
          "the condition and the result differ in their number of components");
  return operation.builder.CreateSelect(condition, operation.value(1, type), operation.value(2, type));
}

Value* assume(const Operation& operation) {
  return operation.builder.CreateAssumption(operation.value(0, operation.builder.getInt1Ty()));
}

}  // namespace

Value* relation(Operation& operation) {
  switch (operation.code()) {
    case spv::OpLogicalEqual:
    case spv::OpIEqual: return compare(operation, CmpInst::ICMP_EQ);
    case spv::OpLogicalNotEqual:
    case spv::OpINotEqual: return compare(operation, CmpInst::ICMP_NE);
    case spv::OpUGreaterThan: return compare(operation, CmpInst::ICMP_UGT);
    case spv::OpSGreaterThan: return compare(operation, CmpInst::ICMP_SGT);
    case spv::OpUGreaterThanEqual: return compare(operation, CmpInst::ICMP_UGE);
    case spv::OpSGreaterThanEqual: return compare(operation, CmpInst::ICMP_SGE);
    case spv::OpULessThan: return compare(operation, CmpInst::ICMP_ULT);
    case spv::OpSLessThan: return compare(operation, CmpInst::ICMP_SLT);
    case spv::OpULessThanEqual: return compare(operation, CmpInst::ICMP_ULE);
    case spv::OpSLessThanEqual: return compare(operation, CmpInst::ICMP_SLE);
    case spv::OpPtrEqual: return compare_pointers(operation, CmpInst::ICMP_EQ);
    case spv::OpPtrNotEqual: return compare_pointers(operation, CmpInst::ICMP_NE);

    case spv::OpFOrdEqual: return compare(operation, CmpInst::FCMP_OEQ);
    case spv::OpFUnordEqual: return compare(operation, CmpInst::FCMP_UEQ);
    case spv::OpLessOrGreater:
    case spv::OpFOrdNotEqual: return compare(operation, CmpInst::FCMP_ONE);
    case spv::OpFUnordNotEqual: return compare(operation, CmpInst::FCMP_UNE);
    case spv::OpFOrdLessThan: return compare(operation, CmpInst::FCMP_OLT);
    case spv::OpFUnordLessThan: return compare(operation, CmpInst::FCMP_ULT);
    case spv::OpFOrdGreaterThan: return compare(operation, CmpInst::FCMP_OGT);
    case spv::OpFUnordGreaterThan: return compare(operation, CmpInst::FCMP_UGT);
    case spv::OpFOrdLessThanEqual: return compare(operation, CmpInst::FCMP_OLE);
    case spv::OpFUnordLessThanEqual: return compare(operation, CmpInst::FCMP_ULE);
    case spv::OpFOrdGreaterThanEqual: return compare(operation, CmpInst::FCMP_OGE);
    case spv::OpFUnordGreaterThanEqual: return compare(operation, CmpInst::FCMP_UGE);
    case spv::OpOrdered: return compare(operation, CmpInst::FCMP_ORD);
    case spv::OpUnordered: return compare(operation, CmpInst::FCMP_UNO);

    case spv::OpIsNan: return is_among(operation, llvm::fcNan);
    case spv::OpIsInf: return is_among(operation, llvm::fcInf);
    case spv::OpIsFinite: return is_among(operation, llvm::fcFinite);
    case spv::OpIsNormal: return is_among(operation, llvm::fcNormal);
    case spv::OpSignBitSet: return sign_bit(operation);
    case spv::OpAny: return merge_components(operation, llvm::Instruction::Or);
    case spv::OpAll: return merge_components(operation, llvm::Instruction::And);
    case spv::OpSelect: return select(operation);
    case spv::OpAssumeTrueKHR: return assume(operation);
    case spv::OpExpectKHR: return operation.value(0);
    default: return nullptr;
  }
}

}  // namespace tandem::spirv
