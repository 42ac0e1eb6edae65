#include "compiler/rtl/graph/semantics.hpp"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>
#include <llvm/IR/InstrTypes.h>

#include <cmath>

namespace tandem::rtl {
namespace {

using llvm::APFloat;
using llvm::APInt;
using llvm::ConstantRange;

constexpr auto nearest = llvm::RoundingMode::NearestTiesToEven;

APFloat as_float(const APInt& bits) { return {APFloat::IEEEsingle(), bits}; }

APInt as_bits(const APFloat& value) { return value.isNaN() ? APInt(32, quiet_nan) : value.bitcastToAPInt(); }

// Through double, whose root rounds again to the correctly rounded float.
APFloat root_of(const APFloat& value) {
  APFloat root(std::sqrt(value.convertToDouble()));
  bool inexact = false;
  root.convert(APFloat::IEEEsingle(), nearest, &inexact);
  return root;
}

APInt evaluate_float(const Node& node, llvm::ArrayRef<APInt> operands) {
  const auto mode = static_cast<llvm::RoundingMode>(node.parameter);
  if (node.op == Op::float_from_unsigned || node.op == Op::float_from_signed) {
    APFloat result(APFloat::IEEEsingle());
    result.convertFromAPInt(operands[0], node.op == Op::float_from_signed, mode);
    return as_bits(result);
  }
  APFloat a = as_float(operands[0]);
  switch (node.op) {
    case Op::float_add: return as_bits(a + as_float(operands[1]));
    case Op::float_multiply: return as_bits(a * as_float(operands[1]));
    case Op::float_divide: return as_bits(a / as_float(operands[1]));
    case Op::float_root: return as_bits(root_of(a));
    case Op::float_multiply_add:
      a.fusedMultiplyAdd(as_float(operands[1]), as_float(operands[2]), nearest);
      return as_bits(a);
    case Op::float_round: a.roundToIntegral(mode); return as_bits(a);
    default: {
      llvm::APSInt result(node.width, node.op == Op::float_to_unsigned);
      bool exact = false;
      a.convertToInteger(result, llvm::RoundingMode::TowardZero, &exact);
      return result;
    }
  }
}

ConstantRange range_of_concat(const Node& node) {
  const ConstantRange& top = node.operands.back()->range;
  APInt first = top.isFullSet() ? top.getUnsignedMin() : top.getLower();
  APInt last = top.isFullSet() ? top.getUnsignedMax() : top.getUpper() - 1;
  for (Bits part : llvm::drop_begin(llvm::reverse(node.operands))) {
    first = first.concat(part->range.getUnsignedMin());
    last = last.concat(part->range.getUnsignedMax());
  }
  return ConstantRange::getNonEmpty(first, last + 1);
}

ConstantRange range_of_slice(const Node& node) {
  const ConstantRange& whole = node.operands[0]->range;
  const ConstantRange amount(APInt(whole.getBitWidth(), node.parameter));
  if (node.parameter == 0) return whole.truncate(node.width);
  return whole.lshr(amount).truncate(node.width).intersectWith(whole.ashr(amount).truncate(node.width));
}

ConstantRange range_of_comparison(const Node& node, llvm::CmpInst::Predicate test) {
  const ConstantRange& a = node.operands[0]->range;
  const ConstantRange& b = node.operands[1]->range;
  if (a.icmp(test, b)) return APInt(1, 1);
  if (a.icmp(llvm::CmpInst::getInversePredicate(test), b)) return APInt(1, 0);
  return ConstantRange::getFull(1);
}

ConstantRange range_of_table(const Table& table) {
  ConstantRange range(table.front());
  for (const APInt& entry : table) range = range.unionWith(entry);
  return range;
}

ConstantRange up_to(const APInt& last) {
  return ConstantRange::getNonEmpty(APInt::getZero(last.getBitWidth()), last + 1);
}

// LLVM's ranges leave out the cases that it calls undefined, which here have a value.
ConstantRange range_of_division(const Node& node) {
  const ConstantRange& a = node.operands[0]->range;
  const ConstantRange& b = node.operands[1]->range;
  const bool may_overflow =
      a.contains(APInt::getSignedMinValue(node.width)) && b.contains(APInt::getAllOnes(node.width));
  if (b.contains(APInt::getZero(node.width))) return node.range;
  if (node.op == Op::divide_unsigned) return a.udiv(b);
  if (node.op == Op::remainder_unsigned) return a.urem(b);
  if (may_overflow) return node.range;
  return node.op == Op::divide_signed ? a.sdiv(b) : a.srem(b);
}

}  // namespace

APInt evaluate(const Node& node, llvm::ArrayRef<APInt> operands) {
  if (node.is_constant()) return node.value();
  const APInt& a = operands.front();
  const APInt& b = operands.back();
  switch (node.op) {
    case Op::slice: return a.extractBits(node.width, node.parameter);
    case Op::concat: {
      APInt whole = a;
      for (const APInt& part : operands.drop_front()) whole = part.concat(whole);
      return whole;
    }
    case Op::sign_extend: return a.sext(node.width);
    case Op::add: return a + b;
    case Op::sub: return a - b;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::select: return a.isOne() ? operands[1] : operands[2];
    case Op::equal: return {1, a == b};
    case Op::less_unsigned: return {1, a.ult(b)};
    case Op::less_signed: return {1, a.slt(b)};
    case Op::shift_left: return a.shl(b.getLimitedValue(node.width));
    case Op::shift_right: return a.lshr(b.getLimitedValue(node.width));
    case Op::shift_right_signed: return a.ashr(b.getLimitedValue(node.width));
    case Op::dsp_multiply: return a.sext(node.width) * b.sext(node.width);
    case Op::table: return node.graph->table(node.parameter)[a.getZExtValue()];
    case Op::multiply: return a * b;
    case Op::divide_unsigned: return b.isZero() ? APInt::getAllOnes(node.width) : a.udiv(b);
    case Op::divide_signed: return b.isZero() ? a.isNegative() ? b + 1 : b - 1 : a.sdiv(b);
    case Op::remainder_unsigned: return b.isZero() ? a : a.urem(b);
    case Op::remainder_signed: return b.isZero() ? a : a.srem(b);
    case Op::min_unsigned: return llvm::APIntOps::umin(a, b);
    case Op::min_signed: return llvm::APIntOps::smin(a, b);
    case Op::max_unsigned: return llvm::APIntOps::umax(a, b);
    case Op::max_signed: return llvm::APIntOps::smax(a, b);
    case Op::leading_zeros: return {node.width, a.countl_zero()};
    case Op::count_ones: return {node.width, a.popcount()};
    default: return evaluate_float(node, operands);
  }
}

ConstantRange range_of(const Node& node) {
  const ConstantRange& a = node.operands.front()->range;
  const ConstantRange& b = node.operands.back()->range;
  switch (node.op) {
    case Op::slice: return range_of_slice(node);
    case Op::concat: return range_of_concat(node);
    case Op::sign_extend: return a.signExtend(node.width);
    case Op::add: return a.add(b);
    case Op::sub: return a.sub(b);
    case Op::bit_and: return a.binaryAnd(b);
    case Op::bit_or: return a.binaryOr(b);
    case Op::bit_xor: return a.binaryXor(b);
    case Op::select: return node.operands[1]->range.unionWith(b);
    case Op::equal: return range_of_comparison(node, llvm::CmpInst::ICMP_EQ);
    case Op::less_unsigned: return range_of_comparison(node, llvm::CmpInst::ICMP_ULT);
    case Op::less_signed: return range_of_comparison(node, llvm::CmpInst::ICMP_SLT);
    case Op::shift_right: return up_to(a.getUnsignedMax());
    case Op::dsp_multiply: return a.signExtend(node.width).multiply(b.signExtend(node.width));
    case Op::table: return range_of_table(node.graph->table(node.parameter));
    case Op::multiply: return a.multiply(b);
    case Op::divide_unsigned:
    case Op::divide_signed:
    case Op::remainder_unsigned:
    case Op::remainder_signed: return range_of_division(node);
    case Op::min_unsigned: return a.umin(b);
    case Op::min_signed: return a.smin(b);
    case Op::max_unsigned: return a.umax(b);
    case Op::max_signed: return a.smax(b);
    case Op::leading_zeros:
    case Op::count_ones: return up_to(APInt(node.width, node.width));
    default: return ConstantRange::getFull(node.width);
  }
}

}  // namespace tandem::rtl
