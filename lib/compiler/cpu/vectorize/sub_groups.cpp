#include "compiler/cpu/vectorize/sub_groups.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/ir/primitives.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

uint64_t constant_argument(const CallInst& call, unsigned index) {
  return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

// Lanes are combined in a fixed order, so floating results are the same on every processor.
class Combiner {
 public:
  Combiner(CallInst& call, Value* lanes, TileValues& values)
      : builder_(values.builder()),
        width_(values.tile().width),
        reduction_(constant_argument(call, 1)),
        type_(call.getType()),
        terms_(builder_.CreateSelect(lanes, values.vector(call.getArgOperand(0), {}), identity({}))) {}

  // Each lane gets the total of its cluster.
  Value* reduce(Value* cluster_sizes) {
    Value* totals = terms_;
    for (unsigned distance = width_ / 2; distance > 0; distance /= 2) {
      const auto partners =
          map_to_vector<16>(seq(width_), [&](unsigned lane) -> int { return lane ^ distance; });
      Value* within =
          builder_.CreateICmpUGT(cluster_sizes, ConstantInt::get(cluster_sizes->getType(), distance));
      totals = builder_.CreateSelect(within, combine(totals, builder_.CreateShuffleVector(totals, partners)),
                                     totals);
    }
    return totals;
  }

  Value* scan(bool is_exclusive) {
    // The first lane's result is 0 or an infinity, not the -0 or NaN that leave a term unchanged.
    FastMathFlags ordinary;
    ordinary.setNoNaNs();
    ordinary.setNoSignedZeros();
    Value* totals = terms_;
    for (unsigned distance = 1; distance < width_; distance *= 2)
      totals = combine(shifted(totals, distance, identity({})), totals);
    return is_exclusive ? combine(identity(ordinary), shifted(totals, 1, identity({}))) : totals;
  }

 private:
  Value* identity(FastMathFlags flags) const {
    return builder_.CreateVectorSplat(width_, getReductionIdentity(reduction_, type_, flags));
  }

  Value* shifted(Value* vector, unsigned distance, Value* fill) const {
    return builder_.CreateShuffleVector(fill, vector, createSequentialMask(width_ - distance, width_, 0));
  }

  Value* combine(Value* a, Value* b) const {
    const unsigned opcode = getArithmeticReductionInstruction(reduction_);
    if (Instruction::isBinaryOp(opcode))
      return builder_.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), a, b);
    return builder_.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(reduction_), a, b);
  }

  IRBuilder<>& builder_;
  unsigned width_;
  Intrinsic::ID reduction_;
  Type* type_;
  Value* terms_;
};

Value* ballot(CallInst& call, Value* lanes, TileValues& values) {
  IRBuilder<>& builder = values.builder();
  Value* votes = builder.CreateLogicalAnd(lanes, values.vector(call.getArgOperand(0), {}));
  return builder.CreateZExt(builder.CreateBitCast(votes, builder.getIntNTy(values.tile().width)),
                            call.getType());
}

// LLVM turns the single moves into one permutation.
Value* shuffle(CallInst& call, TileValues& values) {
  IRBuilder<>& builder = values.builder();
  Value* value = call.getArgOperand(0);
  Value* source = call.getArgOperand(1);
  if (values.shapes()[value].is_uniform()) return values.first_lane(value, 0);
  const unsigned width = values.tile().width;
  Value* vector = builder.CreateFreeze(values.vector(value, {}));
  const auto in_range = [&](Value* lane) {
    return builder.CreateAnd(isa<Constant>(lane) ? lane : builder.CreateFreeze(lane), width - 1);
  };
  if (values.shapes()[source].is_uniform())
    return builder.CreateExtractElement(vector, in_range(values.first_lane(source, 0)));
  Value* sources = in_range(values.vector(source, {}));
  Value* result = PoisonValue::get(vector->getType());
  for (unsigned lane = 0; lane < width; ++lane) {
    Value* element = builder.CreateExtractElement(vector, builder.CreateExtractElement(sources, lane));
    result = builder.CreateInsertElement(result, element, lane);
  }
  return result;
}

Value* result_of(CallInst& call, Value* lanes, TileValues& values) {
  switch (primitive_of(&call)) {
    case Primitive::ballot: return ballot(call, lanes, values);
    case Primitive::shuffle: return shuffle(call, values);
    case Primitive::reduce:
      return Combiner(call, lanes, values).reduce(values.vector(call.getArgOperand(2), {}));
    case Primitive::scan: return Combiner(call, lanes, values).scan(constant_argument(call, 2) != 0);
    default: return nullptr;  // a barrier: the lanes are in step anyway
  }
}

}  // namespace

void widen_collective(CallInst& collective, const Mask& mask, TileValues& values) {
  Value* result = result_of(collective, mask.front(), values);
  if (!result) return;
  const bool is_vector = values.shapes()[&collective].is_vector();
  if (!is_vector && result->getType()->isVectorTy())
    result = values.builder().CreateExtractElement(result, uint64_t{0});
  values.define(&collective, {result});
}

}  // namespace tandem::compiler
