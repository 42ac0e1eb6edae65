#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/program.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr uint64_t max_unrolled_elements = 64;
constexpr uint64_t max_elements_of_record = 16;

// Words where possible: most fields are words, and only accesses of one size are joined.
Align element_size(const MemIntrinsic& call, uint64_t length) {
  Align size = commonAlignment(std::min(Align(4), call.getDestAlign().valueOrOne()), length);
  if (const auto* copy = dyn_cast<MemTransferInst>(&call))
    size = std::min(size, copy->getSourceAlign().valueOrOne());
  return size;
}

bool may_touch_private_memory(const MemIntrinsic& call) {
  return any_of(call.args(), [](const Value* argument) {
    return argument->getType()->isPointerTy() && !is_contained({global_space, constant_space, local_space},
                                                               argument->getType()->getPointerAddressSpace());
  });
}

// A call that stays runs lane by lane, which suits long copies. But it keeps a private array from being
// interleaved.
bool expand(MemIntrinsic& call, bool keeps_long_calls) {
  const auto* length = dyn_cast<ConstantInt>(call.getLength());
  if (!length) return false;
  const Align size = element_size(call, length->getZExtValue());
  const uint64_t count = length->getZExtValue() / size.value();
  const bool unrolls = count <= max_unrolled_elements;
  if (!unrolls && isa<MemMoveInst>(call)) return false;
  if (keeps_long_calls && count > max_elements_of_record && !may_touch_private_memory(call)) return false;

  IRBuilder<> builder(&call);
  IntegerType* type = builder.getIntNTy(8 * size.value());
  const auto read = [&](Value* index) -> Value* {
    if (const auto* copy = dyn_cast<MemTransferInst>(&call)) {
      return builder.CreateAlignedLoad(type, builder.CreateInBoundsGEP(type, copy->getRawSource(), index),
                                       size, call.isVolatile());
    }
    return builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call).getValue(), type),
                             builder.getInt(APInt::getSplat(type->getBitWidth(), APInt(8, 1))));
  };
  const auto write = [&](Value* index, Value* value) {
    builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(type, call.getRawDest(), index), size,
                               call.isVolatile());
  };
  Type* word = call.getDataLayout().getIntPtrType(call.getContext());
  if (unrolls) {
    SmallVector<Value*> values;
    for (uint64_t index = 0; index < count; ++index) values.push_back(read(ConstantInt::get(word, index)));
    for (auto [index, value] : enumerate(values)) write(ConstantInt::get(word, index), value);
  } else {
    const auto [body, index] =
        SplitBlockAndInsertSimpleForLoop(ConstantInt::get(word, count), call.getIterator());
    builder.SetInsertPoint(body);
    write(index, read(index));
  }
  return true;
}

void expand_all(Function& function, bool keeps_long_calls) {
  SmallVector<MemIntrinsic*> calls;
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<MemIntrinsic>(&instruction)) calls.push_back(call);
  for (MemIntrinsic* call : calls)
    if (expand(*call, keeps_long_calls)) call->eraseFromParent();
}

}  // namespace

void expand_memory_intrinsics(Function& function) { expand_all(function, false); }

void expand_item_sized_intrinsics(Function& function) { expand_all(function, true); }

}  // namespace tandem::compiler
