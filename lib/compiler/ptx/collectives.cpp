// A sub-group is a warp, or an aligned part of one.
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/ir/primitives.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/ptx/lane_masks.hpp"
#include "compiler/ptx/steps.hpp"

using namespace llvm;

namespace tandem::compiler::gpu {
namespace {

// A work-item's place in its warp, computed at the kernel's start.
struct Place {
  Place(IRBuilder<>& builder, unsigned size)
      : size(size), in_warp(builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {})) {
    lane = builder.CreateAnd(in_warp, size - 1);
    first = size == ptx::warp_size ? builder.getInt32(0) : builder.CreateSub(in_warp, lane);
    whole = builder.CreateShl(builder.getInt32(maskTrailingOnes<uint32_t>(size)), first);
  }

  unsigned size;
  Value* in_warp;
  Value* lane;   // in the sub-group
  Value* first;  // of the sub-group, in the warp
  Value* whole;  // the mask of a full sub-group
};

class Collective {
 public:
  Collective(CallInst& call, Value* mask, const Place& place, unsigned architecture)
      : call_(call), builder_(&call), mask_(mask), place_(place), architecture_(architecture) {}

  void lower() {
    Value* lowered = result();
    if (!call_.getType()->isVoidTy()) call_.replaceAllUsesWith(lowered);
    call_.eraseFromParent();
  }

 private:
  Value* operand(unsigned index) const { return call_.getArgOperand(index); }
  uint64_t constant(unsigned index) const { return cast<ConstantInt>(operand(index))->getZExtValue(); }
  bool is_scan() const { return primitive_of(&call_) == Primitive::scan; }

  Value* result() {
    switch (primitive_of(&call_)) {
      case Primitive::sub_group_barrier:
        return builder_.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, mask_);
      case Primitive::ballot:
        if (operand(0) == builder_.getFalse()) return builder_.getInt64(0);
        return builder_.CreateZExt(builder_.CreateLShr(vote(builder_, mask_, operand(0)), place_.first),
                                   call_.getType());
      case Primitive::shuffle:
        return from_lane(operand(0),
                         builder_.CreateOr(place_.first, builder_.CreateAnd(operand(1), place_.size - 1)));
      default: return total();
    }
  }

  // `how` is one of the shuffles of 32 bits.
  Value* shuffle(Intrinsic::ID how, Value* value, Value* source) {
    const unsigned bits = value->getType()->getScalarSizeInBits();
    Value* whole = builder_.CreateBitCast(value, builder_.getIntNTy(bits));
    Value* bound = builder_.getInt32(how == Intrinsic::nvvm_shfl_sync_up_i32 ? 0 : ptx::warp_size - 1);
    Value* moved = nullptr;
    for (unsigned shift = 0; shift < bits; shift += 32) {
      Value* word = builder_.CreateZExtOrTrunc(builder_.CreateLShr(whole, shift), builder_.getInt32Ty());
      word = builder_.CreateIntrinsic(how, {mask_, word, source, bound});
      word = builder_.CreateShl(builder_.CreateZExtOrTrunc(word, whole->getType()), shift);
      moved = moved ? builder_.CreateOr(moved, word) : word;
    }
    return builder_.CreateBitCast(moved, value->getType());
  }

  Value* from_lane(Value* value, Value* in_warp) {
    return shuffle(Intrinsic::nvvm_shfl_sync_idx_i32, value, in_warp);
  }

  Value* identity(FastMathFlags flags = {}) const {
    return getReductionIdentity(constant(1), call_.getType(), flags);
  }

  Value* combine(Value* a, Value* b) {
    const unsigned opcode = getArithmeticReductionInstruction(constant(1));
    if (Instruction::isBinaryOp(opcode))
      return builder_.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), a, b);
    return builder_.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(constant(1)), a, b);
  }

  // Of a reduction or a scan.
  Value* total() {
    if (Value* reduced = by_one_instruction()) return reduced;
    Value* total = mask_ == place_.whole ? of_all_lanes() : of_any_lanes();
    if (!is_scan() || constant(2) == 0) return total;
    // The first lane's result is 0 or an infinity, not the -0 or NaN that leave a term unchanged.
    FastMathFlags ordinary;
    ordinary.setNoNaNs();
    ordinary.setNoSignedZeros();
    return combine(identity(ordinary), total);
  }

  Value* by_one_instruction() {
    constexpr std::pair<Intrinsic::ID, Intrinsic::ID> instructions[] = {
        {Intrinsic::vector_reduce_add, Intrinsic::nvvm_redux_sync_add},
        {Intrinsic::vector_reduce_and, Intrinsic::nvvm_redux_sync_and},
        {Intrinsic::vector_reduce_or, Intrinsic::nvvm_redux_sync_or},
        {Intrinsic::vector_reduce_xor, Intrinsic::nvvm_redux_sync_xor},
        {Intrinsic::vector_reduce_smin, Intrinsic::nvvm_redux_sync_min},
        {Intrinsic::vector_reduce_smax, Intrinsic::nvvm_redux_sync_max},
        {Intrinsic::vector_reduce_umin, Intrinsic::nvvm_redux_sync_umin},
        {Intrinsic::vector_reduce_umax, Intrinsic::nvvm_redux_sync_umax}};
    if (architecture_ < 80 || is_scan() || !call_.getType()->isIntegerTy(32) ||
        operand(2) != builder_.getInt32(place_.size))
      return nullptr;
    for (const auto& [reduction, instruction] : instructions)
      if (reduction == constant(1)) return builder_.CreateIntrinsic(instruction, {operand(0), mask_});
    return nullptr;
  }

  Value* of_all_lanes() {
    Value* total = operand(0);
    for (unsigned distance = 1; distance < place_.size; distance *= 2) {
      Value* step = builder_.getInt32(distance);
      Value* other = shuffle(
          is_scan() ? Intrinsic::nvvm_shfl_sync_up_i32 : Intrinsic::nvvm_shfl_sync_bfly_i32, total, step);
      Value* counts =
          is_scan() ? builder_.CreateICmpUGE(place_.lane, step) : builder_.CreateICmpUGT(operand(2), step);
      total = builder_.CreateSelect(counts, combine(other, total), total);
    }
    if (!is_scan() || constant(2) == 0) return total;
    Value* before = shuffle(Intrinsic::nvvm_shfl_sync_up_i32, total, builder_.getInt32(1));
    return builder_.CreateSelect(builder_.CreateIsNull(place_.lane), identity(), before);
  }

  // A lane that is not there passes nothing on, so the others then take their turns one by one.
  Value* of_any_lanes() {
    Instruction* if_all = nullptr;
    Instruction* otherwise = nullptr;
    SplitBlockAndInsertIfThenElse(builder_.CreateICmpEQ(mask_, place_.whole), &call_, &if_all, &otherwise);
    builder_.SetInsertPoint(if_all);
    Value* quickly = of_all_lanes();

    BasicBlock* round = otherwise->getParent();
    BasicBlock* before = round->getSinglePredecessor();
    otherwise->eraseFromParent();
    builder_.SetInsertPoint(round);
    PHINode* left = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    PHINode* total = builder_.CreatePHI(call_.getType(), 2);
    Value* source = builder_.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder_.getFalse());
    Value* counts = !is_scan()
                        ? builder_.CreateICmpULT(builder_.CreateXor(source, place_.in_warp), operand(2))
                    : constant(2) ? builder_.CreateICmpULT(source, place_.in_warp)
                                  : builder_.CreateICmpULE(source, place_.in_warp);
    Value* next_total = builder_.CreateSelect(counts, combine(total, from_lane(operand(0), source)), total);
    Value* next_left = builder_.CreateAnd(left, builder_.CreateSub(left, builder_.getInt32(1)));
    builder_.CreateCondBr(builder_.CreateIsNull(next_left), call_.getParent(), round);
    left->addIncoming(mask_, before);
    left->addIncoming(next_left, round);
    total->addIncoming(identity(), before);
    total->addIncoming(next_total, round);

    builder_.SetInsertPoint(&call_);
    PHINode* result = builder_.CreatePHI(call_.getType(), 2);
    result->addIncoming(quickly, if_all->getParent());
    result->addIncoming(next_total, round);
    return result;
  }

  CallInst& call_;
  IRBuilder<> builder_;
  Value* mask_;
  const Place& place_;
  unsigned architecture_;
};

void lower_sub_groups(Compilation& compilation) {
  Function& kernel = *compilation.kernel;
  const bool was_restructured = !calls_where(kernel, is_collective).empty() && structure_flow(kernel);
  IRBuilder<> builder(&kernel.front(), kernel.front().getFirstNonPHIOrDbgOrAlloca());
  const Place place(builder, ptx::sub_group_size(compilation.info));
  for (CallInst* call : calls_of(kernel, Primitive::sub_group_lane)) call->replaceAllUsesWith(place.lane);

  const auto [x, y, z] = compilation.code.assumes.group_size;
  const bool is_full = x != 0 && x * y * z % place.size == 0;
  if (const auto calls = calls_where(kernel, is_collective); !calls.empty()) {
    Value* present =
        is_full
            ? place.whole
            : builder.CreateAnd(vote(builder, builder.getInt32(UINT32_MAX), builder.getTrue()), place.whole);
    LaneMasks masks(kernel, present);
    SmallVector<Value*> mask_of_call;
    for (CallInst* call : calls) mask_of_call.push_back(masks.of(*call->getParent()));
    for (auto [call, mask] : zip(calls, mask_of_call))
      Collective(*call, mask, place, compilation.machine.architecture()).lower();
  }
  for (CallInst* call : calls_of(kernel, Primitive::sub_group_lane)) call->eraseFromParent();
  // With the masks spelled out, the flow is free to change again.
  if (was_restructured) run_llvm_passes(kernel, "instsimplify,simplifycfg,jump-threading,simplifycfg");
}

}  // namespace

void lower_collectives(Compilation& compilation) {
  if (!compilation.cooperates) return;
  lower_sub_groups(compilation);
  // This form of barrier allows a warp to arrive in parts, and counts work-items that have returned.
  for (CallInst* call : calls_of(*compilation.kernel, Primitive::barrier)) {
    IRBuilder<> builder(call);
    builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_all, builder.getInt32(0))
        ->addFnAttr(Attribute::WillReturn);  // so that constants behind it may be loaded before its loop
    call->eraseFromParent();
  }
}

}  // namespace tandem::compiler::gpu
