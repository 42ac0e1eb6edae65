#include "compiler/cpu/vectorize/branches.hpp"

#include <llvm/IR/MDBuilder.h>

#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {

BasicBlock* new_block(IRBuilder<>& builder, const Twine& name) {
  return BasicBlock::Create(builder.getContext(), name, builder.GetInsertBlock()->getParent());
}

MDNode* mostly_true(LLVMContext& context) { return MDBuilder(context).createBranchWeights(50, 1); }

Pieces choose(IRBuilder<>& builder, Value* condition, function_ref<Pieces()> usual,
              function_ref<Pieces()> otherwise) {
  BasicBlock* first = new_block(builder, "usual");
  BasicBlock* second = new_block(builder, "otherwise");
  BasicBlock* join = new_block(builder, "chosen");
  builder.CreateCondBr(condition, first, second, mostly_true(builder.getContext()));
  const auto emit = [&](BasicBlock*& block, function_ref<Pieces()> body) {
    builder.SetInsertPoint(block);
    Pieces values = body();
    block = builder.CreateBr(join)->getParent();
    return values;
  };
  Pieces results = emit(first, usual);
  const Pieces others = emit(second, otherwise);
  builder.SetInsertPoint(join);
  for (auto [result, other] : zip_equal(results, others)) {
    PHINode* phi = builder.CreatePHI(result->getType(), 2);
    phi->addIncoming(result, first);
    phi->addIncoming(other, second);
    result = phi;
  }
  return results;
}

Value* may_be_entered(const BasicBlock& block, TileValues& values) {
  const BasicBlock* from = block.getSinglePredecessor();
  const auto* branch = from ? cast<BranchInst>(from->getTerminator()) : nullptr;
  const auto* test = branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  if (!test ||
      test->getPredicate() != (branch->getSuccessor(0) == &block ? ICmpInst::ICMP_EQ : ICmpInst::ICMP_NE))
    return nullptr;
  Value* moving = test->getOperand(0);
  Value* wanted = test->getOperand(1);
  if (values.shapes()[moving].lane != 1 || values.shapes()[wanted].lane != 0 ||
      moving->getType()->getScalarSizeInBits() < 16)
    return nullptr;
  IRBuilder<>& builder = values.builder();
  Value* lane = builder.CreateSub(values.first_lane(wanted, 0), values.first_lane(moving, 0));
  return builder.CreateICmpULT(builder.CreateFreeze(lane),
                               ConstantInt::get(lane->getType(), values.tile().span()));
}

void for_each_active_lane(IRBuilder<>& builder, Value* lanes, function_ref<void(Value*)> body) {
  const unsigned width = component_count(lanes->getType());
  Value* bits = builder.CreateZExt(builder.CreateBitCast(lanes, builder.getIntNTy(width)),
                                   builder.getIntNTy(std::max(32U, width)));
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* loop = new_block(builder, "lane");
  BasicBlock* after = new_block(builder, "lanes.done");
  builder.CreateCondBr(builder.CreateIsNotNull(bits), loop, after);
  builder.SetInsertPoint(loop);
  PHINode* pending = builder.CreatePHI(bits->getType(), 2);
  body(builder.CreateBinaryIntrinsic(Intrinsic::cttz, pending, builder.getTrue()));
  Value* rest = builder.CreateAnd(pending, builder.CreateSub(pending, ConstantInt::get(bits->getType(), 1)));
  pending->addIncoming(bits, before);
  pending->addIncoming(rest, builder.GetInsertBlock());
  builder.CreateCondBr(builder.CreateIsNotNull(rest), loop, after);
  builder.SetInsertPoint(after);
}

}  // namespace tandem::compiler
