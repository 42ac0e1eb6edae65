#include "compiler/vectorize/address.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/program_ir.hpp"
#include "compiler/vectorize/primitives.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

bool is_distinct_argument(const Value* object) {
  const auto* argument = dyn_cast<Argument>(object);
  return argument && argument->getAttributes().hasAttribute(distinct_attribute);
}

bool are_different_memories(unsigned a, unsigned b) {
  // One buffer may be passed both as global and as constant.
  const auto memory = [](unsigned space) { return space == constant_space ? global_space : space; };
  return a != generic_space && b != generic_space && memory(a) != memory(b);
}

}  // namespace

Address decompose(Value* pointer, const DataLayout& layout) {
  Address address{.base = pointer};
  while (auto* step = dyn_cast<GEPOperator>(address.base)) {
    APInt bytes(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
    if (!step->accumulateConstantOffset(layout, bytes)) break;
    address.constant += bytes.getSExtValue();
    address.base = step->getPointerOperand();
  }
  address.root = address.base;
  auto* step = dyn_cast<GetElementPtrInst>(address.base);
  if (step && step->getNumIndices() == 1 && primitive_of(step->getOperand(1)) == Primitive::offset) {
    address.root = step->getPointerOperand();
    address.index = cast<CallInst>(step->getOperand(1))->getArgOperand(0);
    address.scale = layout.getTypeAllocSize(step->getSourceElementType());
  }
  return address;
}

Value* indexed(IRBuilderBase& builder, Value* root, Value* index, uint64_t scale) {
  return builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), scale), root,
                           call_primitive(builder, Primitive::offset, word_type(builder), index));
}

Value* displaced(IRBuilderBase& builder, Value* pointer, int64_t bytes) {
  if (bytes == 0) return pointer;
  return builder.CreatePtrAdd(pointer, ConstantInt::getSigned(word_type(builder), bytes, true));
}

bool are_distinct_objects(const Value* a, const Value* b) {
  if (are_different_memories(a->getType()->getPointerAddressSpace(), b->getType()->getPointerAddressSpace()))
    return true;
  const Value* first = getUnderlyingObjectAggressive(a);
  const Value* second = getUnderlyingObjectAggressive(b);
  const auto is_object = [](const Value* v) { return is_distinct_argument(v) || isa<GlobalVariable>(v); };
  return first != second && is_object(first) && is_object(second);
}

}  // namespace tandem::compiler
