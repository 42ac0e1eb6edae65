#include "compiler/cpu/vectorize/arithmetic.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>

#include "compiler/cpu/vectorize/division.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

Value* copy_with(Instruction& instruction, function_ref<Value*(Value*)> operand_for, TileValues& values) {
  IRBuilder<>& builder = values.builder();
  switch (primitive_of(&instruction)) {
    case Primitive::sub_group_lane:
    case Primitive::slot: return builder.getInt32(0);
    case Primitive::slot_count: return builder.getInt32(values.tile().span() * values.tile().rows);
    case Primitive::offset:
      return builder.CreateSExt(operand_for(instruction.getOperand(0)), instruction.getType());
    default: break;
  }
  // The first lane may be inactive, and then break what the flags claim for the active ones.
  const bool keeps_flags =
      values.shapes()[&instruction].lane == 0 && !values.shapes().is_speculated(&instruction);
  if (const auto* disjoint = dyn_cast<PossiblyDisjointInst>(&instruction); disjoint && disjoint->isDisjoint())
    return builder.CreateAdd(operand_for(instruction.getOperand(0)), operand_for(instruction.getOperand(1)));
  Instruction* copy = instruction.clone();
  for (Use& operand : copy->operands()) operand.set(operand_for(operand));
  if (!keeps_flags) copy->dropPoisonGeneratingAnnotations();
  return builder.Insert(copy, instruction.getName());
}

Value* times(Type* type, int64_t stride, unsigned count) {
  return ConstantInt::get(type, static_cast<uint64_t>(stride) * count, false, true);
}

Value* check_row(Instruction& instruction, unsigned row, TileValues& values) {
  IRBuilder<>& builder = values.builder();
  const auto in_row = [&](Value* operand) { return values.first_lane(operand, row); };
  const bool is_comparison = isa<ICmpInst>(instruction);
  Value* result = is_comparison ? copy_with(instruction, in_row, values) : in_row(&instruction);
  Value* holds = is_comparison ? builder.CreateICmpEQ(result, in_row(&instruction)) : builder.getTrue();

  const auto moves = [&](Value* operand) { return values.shapes()[operand].lane != 0; };
  const auto* moving = find_if(instruction.operands(), moves);
  if (moving == instruction.op_end()) return holds;
  const unsigned steps = values.tile().span() - 1;
  Value* first = in_row(*moving);
  Value* distance = times(first->getType(), *values.shapes()[*moving].lane, steps);
  const auto is_in_order = [&](Value* start) {
    return builder.CreateICmp(as_piecewise(instruction)->is_signed ? ICmpInst::ICMP_SLE : ICmpInst::ICMP_ULE,
                              start, builder.CreateAdd(start, distance));
  };
  if (is_comparison && all_of(instruction.operands(), moves))
    return builder.CreateAnd({holds, is_in_order(first), is_in_order(in_row(instruction.getOperand(1)))});
  if (is_comparison && cast<ICmpInst>(instruction).isEquality()) {
    Value* other = in_row(instruction.getOperand(1 - moving->getOperandNo()));
    return builder.CreateAnd(holds, builder.CreateICmpUGT(builder.CreateSub(other, first), distance));
  }
  Value* last = builder.CreateAdd(first, distance);
  Value* at_last = copy_with(instruction, [&](Value* v) { return v == *moving ? last : in_row(v); }, values);
  Value* expected =
      builder.CreateAdd(result, times(result->getType(), *values.shapes()[&instruction].lane, steps));
  return builder.CreateAnd({holds, is_in_order(first), builder.CreateICmpEQ(at_last, expected)});
}

Value* widen_call(CallInst& call, Cell cell, TileValues& values) {
  IRBuilder<>& builder = values.builder();
  Type* type = values.widened(call.getType());
  if (primitive_of(&call) == Primitive::offset)
    return builder.CreateSExt(values.vector(call.getArgOperand(0), cell), type);
  SmallVector<Value*> arguments;
  for (auto [index, argument] : enumerate(call.args())) {
    const bool stays_scalar = isVectorIntrinsicWithScalarOpAtArg(call.getIntrinsicID(), index, nullptr);
    arguments.push_back(stays_scalar ? values.first_lane(argument, cell.row) : values.vector(argument, cell));
  }
  return builder.CreateIntrinsic(type, call.getIntrinsicID(), arguments,
                                 isa<FPMathOperator>(call) ? &call : nullptr);
}

// Picks components from one or two values, in the same way for each lane.
Value* pick_components(Value* first, Value* second, ArrayRef<int> order, TileValues& values) {
  const int width = values.tile().width;
  const int components = component_count(first->getType()) / width;
  SmallVector<int, 16> picks;
  for (int lane = 0; lane < width; ++lane) {
    for (const int pick : order)
      picks.push_back(pick < 0 ? pick : (pick / components * width + lane) * components + pick % components);
  }
  return values.builder().CreateShuffleVector(first, second, picks);
}

Value* widen_component_move(Instruction& move, Cell cell, TileValues& values) {
  const auto operand = [&](unsigned index) { return values.vector(move.getOperand(index), cell); };
  if (auto* shuffle = dyn_cast<ShuffleVectorInst>(&move))
    return pick_components(operand(0), operand(1), shuffle->getShuffleMask(), values);
  const int components = component_count(move.getOperand(0)->getType());
  const int index =
      cast<ConstantInt>(move.getOperand(move.getNumOperands() - 1))->getLimitedValue(components - 1);
  if (isa<ExtractElementInst>(move)) return pick_components(operand(0), operand(0), index, values);
  SmallVector<int, 16> order = createSequentialMask(0, components, 0);
  order[index] += components;
  return pick_components(operand(0), values.for_components(operand(1), move.getType()), order, values);
}

bool converts_signed_long(const Instruction& instruction) {
  return (isa<SIToFPInst>(instruction) || (isa<UIToFPInst>(instruction) && instruction.hasNonNeg())) &&
         instruction.getType()->getScalarType()->isDoubleTy() &&
         instruction.getOperand(0)->getType()->isIntOrIntVectorTy(64);
}

// Each half becomes the fraction of a double, the upper one with a bias of 2^31. Only the last sum rounds.
Value* long_to_double(Value* number, IRBuilder<>& builder) {
  Type* type = number->getType()->getWithNewType(builder.getDoubleTy());
  const auto under = [&](double power, Value* half) {
    return builder.CreateBitCast(builder.CreateXor(half, std::bit_cast<uint64_t>(power)), type);
  };
  Value* high = under(0x1p84 + 0x1p63, builder.CreateLShr(number, 32));
  Value* low = under(0x1p52, builder.CreateAnd(number, UINT32_MAX));
  return builder.CreateFAdd(builder.CreateFSub(high, ConstantFP::get(type, 0x1p84 + 0x1p63 + 0x1p52)), low);
}

Value* widen_cell(Instruction& instruction, Cell cell, Value* lanes, const VectorUnit& unit,
                  TileValues& values) {
  IRBuilder<>& builder = values.builder();
  if (auto* call = dyn_cast<CallInst>(&instruction)) return widen_call(*call, cell, values);
  if (isa<ExtractElementInst, InsertElementInst, ShuffleVectorInst>(instruction))
    return widen_component_move(instruction, cell, values);
  if (instruction.isIntDivRem())
    return widen_division(cast<BinaryOperator>(instruction), cell, lanes, unit, values);
  if (!unit.converts_longs && converts_signed_long(instruction))
    return long_to_double(values.vector(instruction.getOperand(0), cell), builder);

  Instruction* copy = instruction.clone();
  copy->dropUnknownNonDebugMetadata();
  copy->mutateType(values.widened(instruction.getType()));
  bool has_vector_operand = false;
  for (Use& use : reverse(copy->operands())) {
    const bool picks_whole_values =
        isa<SelectInst>(copy) && use.getOperandNo() == 0 && !use->getType()->isVectorTy();
    const bool may_stay_scalar =
        isa<GetElementPtrInst>(copy) ? has_vector_operand || use.getOperandNo() != 0 : picks_whole_values;
    const bool stays_scalar = may_stay_scalar && values.shapes()[use].lane == 0;
    use.set(stays_scalar ? values.first_lane(use, cell.row) : values.vector(use, cell));
    if (picks_whole_values && !stays_scalar) use.set(values.for_components(use, instruction.getType()));
    has_vector_operand |= !stays_scalar;
  }
  return builder.Insert(copy, instruction.getName());
}

}  // namespace

void copy_for_first_lane(Instruction& instruction, TileValues& values) {
  Pieces pieces;
  for (Cell cell : values.cells(values.shapes()[&instruction]))
    pieces.push_back(
        copy_with(instruction, [&](Value* v) { return values.first_lane(v, cell.row); }, values));
  values.define(&instruction, std::move(pieces));
}

Value* check_speculation(Instruction& instruction, TileValues& values) {
  const bool rows_differ =
      any_of(instruction.operands(), [&](Value* v) { return values.shapes()[v].row != 0; });
  Pieces checks;
  for (unsigned row = 0; row < (rows_differ ? values.tile().rows : 1); ++row)
    checks.push_back(check_row(instruction, row, values));
  // Code that the optimiser hoisted may compute on poison, which a branch must not see.
  return values.builder().CreateFreeze(values.builder().CreateAnd(checks));
}

bool has_vector_form(const Instruction& instruction, const Shapes& shapes) {
  if (accesses_odd_width(instruction)) return false;
  if (isa<ExtractElementInst, InsertElementInst>(instruction))
    return isa<ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call || primitive_of(call) == Primitive::offset) return true;
  const Intrinsic::ID intrinsic = call->getIntrinsicID();
  if (intrinsic == Intrinsic::arithmetic_fence) return true;
  return isTriviallyVectorizable(intrinsic) && none_of(call->args(), [&](const Use& argument) {
           return isVectorIntrinsicWithScalarOpAtArg(intrinsic, argument.getOperandNo(), nullptr) &&
                  shapes[argument].lane != 0;
         });
}

void widen_arithmetic(Instruction& instruction, const Mask& mask, const VectorUnit& unit,
                      TileValues& values) {
  Pieces pieces;
  for (Cell cell : values.cells(values.shapes()[&instruction]))
    pieces.push_back(widen_cell(instruction, cell, mask[cell.part], unit, values));
  values.define(&instruction, std::move(pieces));
}

}  // namespace tandem::compiler
