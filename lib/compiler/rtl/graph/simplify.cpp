#include "compiler/rtl/graph/simplify.hpp"

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

using Parts = llvm::SmallVector<Bits, 8>;

bool is_zeros(Bits a) { return a->is_constant() && a->value().isZero(); }
bool is_ones(Bits a) { return a->is_constant() && a->value().isAllOnes(); }
bool is_non_negative(Bits a) { return a->range.isAllNonNegative(); }

Parts parts_of(Bits a) { return a->op == Op::concat ? Parts(llvm::ArrayRef(a->operands)) : Parts{a}; }

Bits simplify_slice(Bits a, unsigned lowest, unsigned width) {
  if (width == a->width) return a;
  if (a->op == Op::slice) return slice(a->operands[0], a->parameter + lowest, width);
  if (a->op == Op::sign_extend) {
    const Bits narrow = a->operands[0];
    return sign_extend(above(narrow, std::min(lowest, narrow->width - 1)), width);
  }
  if (a->op != Op::concat) return {};
  Parts parts;
  unsigned start = 0;
  for (Bits part : a->operands) {
    const unsigned from = std::max(lowest, start);
    const unsigned to = std::min(lowest + width, start + part->width);
    if (from < to) parts.push_back(slice(part, from - start, to - from));
    start += part->width;
  }
  return concat(parts);
}

Bits fuse_neighbours(Bits lower, Bits upper) {
  if (lower->is_constant() && upper->is_constant()) return like(lower, upper->value().concat(lower->value()));
  if (lower->op == Op::slice && upper->op == Op::slice && lower->operands[0] == upper->operands[0] &&
      lower->parameter + lower->width == upper->parameter) {
    return slice(lower->operands[0], lower->parameter, lower->width + upper->width);
  }
  return {};
}

Bits simplify_concat(llvm::ArrayRef<Bits> operands) {
  Parts parts;
  for (Bits operand : operands) {
    for (Bits part : parts_of(operand)) {
      if (const Bits fused = parts.empty() ? Bits() : fuse_neighbours(parts.back(), part)) {
        parts.back() = fused;
      } else {
        parts.push_back(part);
      }
    }
  }
  if (parts.size() == 1) return parts.front();
  return operands.equals(parts) ? Bits() : concat(parts);
}

// Where each bit is zero in `a` or in `b`, adding or combining them is wiring. Rotations are made so.
Bits interleave(Bits a, Bits b) {
  if (a->op != Op::concat && b->op != Op::concat) return {};
  Parts parts;
  for (unsigned start = 0; start < a->width;) {
    const Bits from_a = parts_of(above(a, start)).front();
    const Bits from_b = parts_of(above(b, start)).front();
    const unsigned width = std::min(from_a->width, from_b->width);
    if (is_zeros(low(from_a, width))) {
      parts.push_back(low(from_b, width));
    } else if (is_zeros(low(from_b, width))) {
      parts.push_back(low(from_a, width));
    } else {
      return {};
    }
    start += width;
  }
  return concat(parts);
}

// `a`, with the bits where `mask` differs from `kept` taken from `mask`.
Bits apply_mask(Bits a, const llvm::APInt& mask, bool kept) {
  Parts parts;
  for (unsigned start = 0, end = 0; start < a->width; start = end) {
    while (end < a->width && mask[end] == mask[start]) ++end;
    parts.push_back(slice(mask[start] == kept ? a : like(a, mask), start, end - start));
  }
  return concat(parts);
}

bool are_complements(Bits a, Bits b) {
  return (is_not(a) && a->operands[0] == b) || (is_not(b) && b->operands[0] == a);
}

// (x op c1) op c2 is x op (c1 op c2).
Bits gather_constants(Op op, Bits a, Bits b) {
  if (a->op != op || !b->is_constant() || !a->operands[1]->is_constant()) return {};
  return make(op, a->operands[0], make(op, a->operands[1], b));
}

Bits simplify_logic(Op op, Bits a, Bits b) {
  if (a == b) return op == Op::bit_xor ? like(a, 0) : a;
  if (are_complements(a, b)) return like(a, op == Op::bit_and ? 0 : -1);
  if (op != Op::bit_xor && b->is_constant()) return apply_mask(a, b->value(), op == Op::bit_and);
  if (op == Op::bit_and) return {};
  if (is_zeros(b)) return a;
  if (const Bits gathered = gather_constants(op, a, b)) return gathered;
  return interleave(a, b);
}

Bits simplify_select(Bits condition, Bits a, Bits b) {
  if (condition->is_constant()) return is_ones(condition) ? a : b;
  if (a == b) return a;
  if (is_not(condition)) return select(condition->operands[0], b, a);
  if (a->op == Op::select && a->operands[0] == condition) return select(condition, a->operands[1], b);
  if (b->op == Op::select && b->operands[0] == condition) return select(condition, a, b->operands[2]);
  if (a->is_constant() && b->is_constant() && (is_zeros(a) || is_zeros(b))) {
    const Bits taken = is_zeros(b) ? condition : ~condition;
    const llvm::APInt value = a->value() | b->value();
    if (value.isOne()) return zero_extend(taken, a->width);
    if (value.isAllOnes()) return sign_extend(taken, a->width);
  }
  if (a->width > 1) return {};
  if (a->is_constant()) return is_ones(a) ? condition | b : ~condition & b;
  if (b->is_constant()) return is_ones(b) ? ~condition | a : condition & a;
  return {};
}

// Compares no more bits than can differ, so that C's promotions leave no trace.
Bits narrow_comparison(Op op, Bits a, Bits b) {
  const bool non_negative = is_non_negative(a) && is_non_negative(b);
  const unsigned width = non_negative ? std::max(a->unsigned_bits(), b->unsigned_bits())
                                      : std::max(a->signed_bits(), b->signed_bits());
  if (non_negative && op == Op::less_signed) op = Op::less_unsigned;
  return width < a->width ? a->graph->make(op, 1, {low(a, width), low(b, width)}) : Bits();
}

Bits simplify_comparison(Op op, Bits a, Bits b) {
  Graph& graph = *a->graph;
  if (a == b) return graph.constant(1, op == Op::equal ? 1 : 0);
  if (op == Op::equal && a->width == 1) return ~(a ^ b);
  if (op == Op::less_signed && is_zeros(b)) return sign_of(a);
  if (op == Op::less_unsigned && b->is_constant() && b->value().isOne()) return is_zero(a);
  if (op != Op::equal && a->is_constant()) {
    const bool is_largest = op == Op::less_signed ? a->value().isMaxSignedValue() : a->value().isMaxValue();
    return is_largest ? graph.constant(1, 0) : ~graph.make(op, 1, {b, a + 1});
  }
  return narrow_comparison(op, a, b);
}

Bits simplify_shift(Op op, Bits a, Bits amount) {
  if (is_zeros(a)) return a;
  if (op == Op::shift_right_signed && is_non_negative(a)) return a >> amount;
  if (!amount->is_constant()) {
    const unsigned needed = amount->unsigned_bits();
    return needed < amount->width ? make(op, a, low(amount, needed)) : Bits();
  }
  const unsigned count = amount->value().getLimitedValue(a->width);
  if (op == Op::shift_right_signed) return sign_extend(above(a, std::min(count, a->width - 1)), a->width);
  if (count == a->width) return like(a, 0);
  return op == Op::shift_left ? append_zeros(low(a, a->width - count), count)
                              : zero_extend(above(a, count), a->width);
}

Bits simplify_multiply(Bits a, Bits b) {
  if (is_zeros(b)) return b;
  if (b->is_constant() && b->value().isOne()) return a;
  return gather_constants(Op::multiply, a, b);
}

Bits simplify_unsigned_division(Op op, Bits a, Bits b) {
  if (!b->is_constant() || !b->value().isPowerOf2()) return {};
  return op == Op::divide_unsigned ? a >> b->value().logBase2() : a & (b - 1);
}

Bits narrow_conversion(const Node& draft) {
  const Bits a = draft.operands.front();
  const bool is_signed = draft.op == Op::float_from_signed && !is_non_negative(a);
  const unsigned bits = is_signed ? a->signed_bits() : a->unsigned_bits();
  if (bits == a->width) return {};
  return a->graph->make(is_signed ? Op::float_from_signed : Op::float_from_unsigned, draft.width,
                        {low(a, bits)}, draft.parameter);
}

}  // namespace

Bits simplify(const Node& draft) {
  const Bits a = draft.operands.front();
  const Bits b = draft.operands.back();
  const bool non_negative = is_non_negative(a) && is_non_negative(b);
  switch (draft.op) {
    case Op::slice: return simplify_slice(a, draft.parameter, draft.width);
    case Op::concat: return simplify_concat(draft.operands);
    case Op::sign_extend:
      if (non_negative) return zero_extend(a, draft.width);
      return a->op == Op::sign_extend ? sign_extend(a->operands[0], draft.width) : Bits();
    case Op::add:
      if (a == b) return a << 1;
      if (is_zeros(b)) return a;
      if (const Bits gathered = gather_constants(Op::add, a, b)) return gathered;
      return interleave(a, b);
    case Op::sub:
      if (a == b) return like(a, 0);
      return b->is_constant() ? a + like(a, -b->value()) : Bits();
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor: return simplify_logic(draft.op, a, b);
    case Op::select: return simplify_select(a, draft.operands[1], b);
    case Op::equal:
    case Op::less_unsigned:
    case Op::less_signed: return simplify_comparison(draft.op, a, b);
    case Op::shift_left:
    case Op::shift_right:
    case Op::shift_right_signed: return simplify_shift(draft.op, a, b);
    case Op::multiply: return simplify_multiply(a, b);
    case Op::divide_unsigned:
    case Op::remainder_unsigned: return simplify_unsigned_division(draft.op, a, b);
    case Op::divide_signed: return non_negative ? make(Op::divide_unsigned, a, b) : Bits();
    case Op::remainder_signed: return non_negative ? make(Op::remainder_unsigned, a, b) : Bits();
    case Op::min_signed: return non_negative ? make(Op::min_unsigned, a, b) : Bits();
    case Op::max_signed: return non_negative ? make(Op::max_unsigned, a, b) : Bits();
    case Op::float_from_unsigned:
    case Op::float_from_signed: return narrow_conversion(draft);
    default: return {};
  }
}

}  // namespace tandem::rtl
