#include "compiler/rtl/lower/arithmetic.hpp"

#include <llvm/ADT/FloatingPointMode.h>

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

using llvm::APInt;
using llvm::CmpInst;
using llvm::Instruction;

constexpr auto to_nearest = static_cast<unsigned>(llvm::RoundingMode::NearestTiesToEven);
constexpr int64_t float_infinity = 0x7f800000;
constexpr int64_t float_smallest_normal = 0x00800000;

Bits unary(Op op, unsigned width, Bits a, unsigned parameter = 0) {
  return a->graph->make(op, width, {a}, parameter);
}

Bits float_magnitude(Bits a) { return low(a, a->width - 1); }
Bits float_negate(Bits a) { return concat({float_magnitude(a), ~sign_of(a)}); }
Bits magnitude_below(Bits a, int64_t limit) {
  return less_unsigned(float_magnitude(a), like(float_magnitude(a), limit));
}
Bits is_nan(Bits a) { return ~magnitude_below(a, float_infinity + 1); }
Bits are_zeros(Bits a, Bits b) { return is_zero(float_magnitude(a)) & is_zero(float_magnitude(b)); }

// Orders numbers, with -0 below +0.
Bits float_before(Bits a, Bits b) {
  const auto key = [](Bits x) {
    return concat({float_magnitude(x) ^ sign_extend(sign_of(x), 31), sign_of(x)});
  };
  return less_signed(key(a), key(b));
}

Bits compare_floats(CmpInst::Predicate test, Bits a, Bits b) {
  if (CmpInst::isUnordered(test) || test == CmpInst::FCMP_TRUE) {
    return ~compare_floats(CmpInst::getInversePredicate(test), a, b);
  }
  const Bits ordered = ~is_nan(a) & ~is_nan(b);
  switch (test) {
    case CmpInst::FCMP_OEQ: return ordered & (equal(a, b) | are_zeros(a, b));
    case CmpInst::FCMP_ONE: return ordered & ~(equal(a, b) | are_zeros(a, b));
    case CmpInst::FCMP_OLT: return ordered & float_before(a, b) & ~are_zeros(a, b);
    case CmpInst::FCMP_OLE: return ordered & (~float_before(b, a) | are_zeros(a, b));
    case CmpInst::FCMP_OGT:
    case CmpInst::FCMP_OGE: return compare_floats(CmpInst::getSwappedPredicate(test), b, a);
    case CmpInst::FCMP_ORD: return ordered;
    default: return like(ordered, 0);
  }
}

Bits float_extreme(bool is_minimum, Bits a, Bits b) {
  const Bits first_wins = is_minimum ? float_before(a, b) : float_before(b, a);
  return select(is_nan(b) | (first_wins & ~is_nan(a)), a, b);
}

Bits float_extreme_or_nan(bool is_minimum, Bits a, Bits b) {
  return select(is_nan(a) | is_nan(b), like(a, quiet_nan), float_extreme(is_minimum, a, b));
}

Bits is_in_classes(Bits a, unsigned classes) {
  struct Band {
    unsigned positive;
    unsigned negative;
    int64_t last;  // magnitude
  };
  const int64_t smallest_normal = a->width == 16 ? 0x400 : float_smallest_normal;
  const int64_t infinity = a->width == 16 ? 0x7c00 : float_infinity;
  const Band bands[] = {{llvm::fcPosZero, llvm::fcNegZero, 0},
                        {llvm::fcPosSubnormal, llvm::fcNegSubnormal, smallest_normal - 1},
                        {llvm::fcPosNormal, llvm::fcNegNormal, infinity - 1},
                        {llvm::fcPosInf, llvm::fcNegInf, infinity},
                        {llvm::fcSNan, llvm::fcSNan, infinity + smallest_normal / 2 - 1}};
  const Bits sign = sign_of(a);
  const auto has = [&](unsigned one) { return like(sign, (classes & one) != 0); };
  Bits result = has(llvm::fcQNan);
  for (const Band& band : llvm::reverse(bands)) {
    result = select(magnitude_below(a, band.last + 1), select(sign, has(band.negative), has(band.positive)),
                    result);
  }
  return result;
}

Bits round_float(Bits a, llvm::RoundingMode mode) {
  return unary(Op::float_round, 32, a, static_cast<unsigned>(mode));
}

Bits saturating(unsigned opcode, bool is_signed, Bits a, Bits b) {
  return saturate(exact_result(opcode, is_signed, a, b), is_signed || opcode == Instruction::Sub, a->width,
                  is_signed);
}

Bits reverse_groups(Bits a, unsigned group) {
  llvm::SmallVector<Bits> parts;
  for (unsigned end = a->width; end > 0; end -= group) parts.push_back(slice(a, end - group, group));
  return concat(parts);
}

Bits funnel_shift(bool is_left, Bits upper, Bits lower, Bits amount) {
  const Bits both = concat({lower, upper});
  amount = make(Op::remainder_unsigned, amount, like(amount, amount->width));
  return is_left ? high(both << amount, upper->width) : low(both >> amount, upper->width);
}

Bits three_way(Bits less, Bits greater, unsigned width) {
  return sign_extend(concat({less | greater, less}), width);
}

}  // namespace

Bits saturate(Bits a, bool from_signed, unsigned width, bool to_signed) {
  const unsigned bits = to_signed ? width - 1 : width;
  if (from_signed && !to_signed) a = make(Op::max_signed, a, like(a, 0));
  if (bits < a->width - (from_signed ? 1 : 0)) {
    const Bits most = like(a, llvm::APInt::getLowBitsSet(a->width, bits));
    if (from_signed && to_signed) a = make(Op::max_signed, a, ~most);
    a = make(from_signed ? Op::min_signed : Op::min_unsigned, a, most);
  }
  return (from_signed ? sign_extend : zero_extend)(a, width);
}

Bits exact_result(unsigned opcode, bool is_signed, Bits a, Bits b) {
  const unsigned width = 2 * a->width;
  const auto widen = is_signed ? sign_extend : zero_extend;
  return lower_arithmetic(opcode, width, {widen(a, width), widen(b, width)});
}

Bits lower_arithmetic(unsigned opcode, unsigned width, llvm::ArrayRef<Bits> operands) {
  const Bits a = operands.front();
  const Bits b = operands.back();
  switch (opcode) {
    case Instruction::Add: return a + b;
    case Instruction::Sub: return a - b;
    case Instruction::Mul: return a * b;
    case Instruction::UDiv: return make(Op::divide_unsigned, a, b);
    case Instruction::SDiv: return make(Op::divide_signed, a, b);
    case Instruction::URem: return make(Op::remainder_unsigned, a, b);
    case Instruction::SRem: return make(Op::remainder_signed, a, b);
    case Instruction::Shl: return a << b;
    case Instruction::LShr: return a >> b;
    case Instruction::AShr: return make(Op::shift_right_signed, a, b);
    case Instruction::And: return a & b;
    case Instruction::Or: return a | b;
    case Instruction::Xor: return a ^ b;
    case Instruction::Select: return choose(a, operands[1], b);
    case Instruction::Freeze:
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
    case Instruction::AddrSpaceCast: return zero_extend(a, width);
    case Instruction::SExt: return sign_extend(a, width);
    case Instruction::FNeg: return float_negate(a);
    case Instruction::FAdd: return make(Op::float_add, a, b);
    case Instruction::FSub: return make(Op::float_add, a, float_negate(b));
    case Instruction::FMul: return make(Op::float_multiply, a, b);
    case Instruction::FDiv: return make(Op::float_divide, a, b);
    case Instruction::UIToFP: return unary(Op::float_from_unsigned, width, a, to_nearest);
    case Instruction::SIToFP: return unary(Op::float_from_signed, width, a, to_nearest);
    case Instruction::FPToUI: return unary(Op::float_to_unsigned, width, a);
    case Instruction::FPToSI: return unary(Op::float_to_signed, width, a);
    default: return {};
  }
}

Bits lower_comparison(CmpInst::Predicate test, Bits a, Bits b) {
  if (CmpInst::isFPPredicate(test)) return compare_floats(test, a, b);
  switch (test) {
    case CmpInst::ICMP_EQ: return equal(a, b);
    case CmpInst::ICMP_ULT: return less_unsigned(a, b);
    case CmpInst::ICMP_SLT: return less_signed(a, b);
    case CmpInst::ICMP_UGT: return less_unsigned(b, a);
    case CmpInst::ICMP_SGT: return less_signed(b, a);
    default: return ~lower_comparison(CmpInst::getInversePredicate(test), a, b);
  }
}

Bits lower_intrinsic(llvm::Intrinsic::ID intrinsic, unsigned width, llvm::ArrayRef<Bits> operands) {
  namespace id = llvm::Intrinsic;
  using llvm::RoundingMode;
  const Bits a = operands.front();
  const Bits b = operands.size() > 1 ? operands[1] : a;
  switch (intrinsic) {
    case id::expect: return a;
    case id::is_constant: return a->graph->constant(1, 0);
    case id::umin: return make(Op::min_unsigned, a, b);
    case id::smin: return make(Op::min_signed, a, b);
    case id::umax: return make(Op::max_unsigned, a, b);
    case id::smax: return make(Op::max_signed, a, b);
    case id::abs: return select(sign_of(a), -a, a);
    case id::ucmp: return three_way(less_unsigned(a, b), less_unsigned(b, a), width);
    case id::scmp: return three_way(less_signed(a, b), less_signed(b, a), width);
    case id::uadd_sat: return saturating(Instruction::Add, false, a, b);
    case id::sadd_sat: return saturating(Instruction::Add, true, a, b);
    case id::usub_sat: return saturating(Instruction::Sub, false, a, b);
    case id::ssub_sat: return saturating(Instruction::Sub, true, a, b);
    case id::ctlz: return unary(Op::leading_zeros, width, a);
    case id::cttz: return unary(Op::leading_zeros, width, reverse_groups(a, 1));
    case id::ctpop: return unary(Op::count_ones, width, a);
    case id::bswap: return reverse_groups(a, 8);
    case id::bitreverse: return reverse_groups(a, 1);
    case id::fshl: return funnel_shift(true, a, b, operands[2]);
    case id::fshr: return funnel_shift(false, a, b, operands[2]);
    case id::fmuladd:  // fused, as on a CPU that has the instruction
    case id::fma: return a->graph->make(Op::float_multiply_add, width, operands);
    case id::sqrt: return unary(Op::float_root, width, a);
    case id::fabs: return zero_extend(float_magnitude(a), width);
    case id::copysign: return concat({float_magnitude(a), sign_of(b)});
    case id::minnum:
    case id::minimumnum: return float_extreme(true, a, b);
    case id::maxnum:
    case id::maximumnum: return float_extreme(false, a, b);
    case id::minimum: return float_extreme_or_nan(true, a, b);
    case id::maximum: return float_extreme_or_nan(false, a, b);
    case id::is_fpclass: return is_in_classes(a, b->value().getZExtValue());
    case id::floor: return round_float(a, RoundingMode::TowardNegative);
    case id::ceil: return round_float(a, RoundingMode::TowardPositive);
    case id::trunc: return round_float(a, RoundingMode::TowardZero);
    case id::round: return round_float(a, RoundingMode::NearestTiesToAway);
    case id::rint:
    case id::nearbyint:
    case id::roundeven: return round_float(a, RoundingMode::NearestTiesToEven);
    case id::fptoui_sat: return unary(Op::float_to_unsigned, width, a);
    case id::fptosi_sat: return unary(Op::float_to_signed, width, a);
    default: return {};
  }
}

}  // namespace tandem::rtl
