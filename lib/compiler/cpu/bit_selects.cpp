#include "compiler/cpu/bit_selects.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr unsigned max_steps = 5;

const Value* bits_of(const Value* value) {
  while (isa<BitCastInst, FreezeInst>(value)) value = cast<Instruction>(value)->getOperand(0);
  return value;
}

// The code generator may make `and` or `or` of it.
bool works_on_bits(const Instruction& step) {
  const auto* call = dyn_cast<IntrinsicInst>(&step);
  if (call) return is_contained({Intrinsic::copysign, Intrinsic::fabs}, call->getIntrinsicID());
  return step.isBitwiseLogicOp() || step.isShift() || isa<TruncInst, ZExtInst, ShuffleVectorInst>(step) ||
         is_contained<unsigned>({Instruction::Add, Instruction::URem, Instruction::FNeg}, step.getOpcode());
}

// A single operation, as in `x + y`, is no choice of bits.
bool takes_bits_of(const Value* value, const Value* source, unsigned steps = 0) {
  const auto* step = dyn_cast<Instruction>(bits_of(value));
  if (!step || steps == max_steps || !works_on_bits(*step)) return false;
  return any_of(step->operand_values(), [&](const Value* operand) {
    return ((steps > 0 || isa<IntrinsicInst>(step)) && bits_of(operand) == source) ||
           takes_bits_of(operand, source, steps + 1);
  });
}

}  // namespace

void fence_bit_selects(Function& function, const VectorUnit& unit) {
  if (!unit.has_mask_registers()) return;
  for (Instruction& select : make_filter_range(instructions(function), IsaPred<SelectInst>)) {
    Type* type = select.getType();
    const unsigned bits = type->getScalarSizeInBits();
    if (!select.getOperand(0)->getType()->isVectorTy() || (bits != 32 && bits != 64)) continue;
    for (const unsigned side : {1, 2}) {
      if (!takes_bits_of(select.getOperand(side), bits_of(select.getOperand(3 - side)))) continue;
      IRBuilder<> builder(&select);
      Type* floats = type->getWithNewType(bits == 32 ? builder.getFloatTy() : builder.getDoubleTy());
      Value* fenced =
          builder.CreateArithmeticFence(builder.CreateBitCast(select.getOperand(side), floats), floats);
      select.setOperand(side, builder.CreateBitCast(fenced, type));
    }
  }
}

}  // namespace tandem::compiler
