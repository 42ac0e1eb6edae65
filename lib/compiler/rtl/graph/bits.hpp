// Notation for building a graph. Unless said otherwise, operands and result have one width.
#pragma once

#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

inline Bits make(Op op, Bits a, Bits b) { return a->graph->make(op, a->width, {a, b}); }
inline Bits like(Bits a, int64_t value) { return a->graph->constant(a->width, value); }
inline Bits like(Bits a, const llvm::APInt& value) { return a->graph->constant(value); }

inline Bits slice(Bits a, unsigned lowest, unsigned width) {
  return a->graph->make(Op::slice, width, {a}, lowest);
}
inline Bits low(Bits a, unsigned width) { return slice(a, 0, width); }
inline Bits high(Bits a, unsigned width) { return slice(a, a->width - width, width); }
inline Bits above(Bits a, unsigned lowest) { return slice(a, lowest, a->width - lowest); }
inline Bits bit(Bits a, unsigned position) { return slice(a, position, 1); }
inline Bits sign_of(Bits a) { return high(a, 1); }

Bits concat(llvm::ArrayRef<Bits> lowest_first);
Bits zero_extend(Bits a, unsigned width);  // or truncate
Bits sign_extend(Bits a, unsigned width);  // or truncate
Bits append_zeros(Bits a, unsigned count);
unsigned zeros_below(Bits a);  // those that are wired so

inline Bits operator+(Bits a, Bits b) { return make(Op::add, a, b); }
inline Bits operator-(Bits a, Bits b) { return make(Op::sub, a, b); }
inline Bits operator*(Bits a, Bits b) { return make(Op::multiply, a, b); }
inline Bits operator&(Bits a, Bits b) { return make(Op::bit_and, a, b); }
inline Bits operator|(Bits a, Bits b) { return make(Op::bit_or, a, b); }
inline Bits operator^(Bits a, Bits b) { return make(Op::bit_xor, a, b); }
inline Bits operator<<(Bits a, Bits amount) { return make(Op::shift_left, a, amount); }
inline Bits operator>>(Bits a, Bits amount) { return make(Op::shift_right, a, amount); }
inline Bits operator+(Bits a, int64_t b) { return a + like(a, b); }
inline Bits operator-(Bits a, int64_t b) { return a + like(a, -b); }
inline Bits operator<<(Bits a, unsigned amount) { return a << a->graph->constant(32, amount); }
inline Bits operator>>(Bits a, unsigned amount) { return a >> a->graph->constant(32, amount); }
inline Bits operator~(Bits a) { return a ^ like(a, -1); }
inline Bits operator-(Bits a) { return like(a, 0) - a; }

// Comparisons give one bit.
inline Bits equal(Bits a, Bits b) { return a->graph->make(Op::equal, 1, {a, b}); }
inline Bits less_unsigned(Bits a, Bits b) { return a->graph->make(Op::less_unsigned, 1, {a, b}); }
inline Bits less_signed(Bits a, Bits b) { return a->graph->make(Op::less_signed, 1, {a, b}); }
inline Bits is_zero(Bits a) { return equal(a, like(a, 0)); }
inline Bits any(Bits a) { return ~is_zero(a); }

inline Bits select(Bits condition, Bits if_true, Bits if_false) {
  return condition->graph->make(Op::select, if_true->width, {condition, if_true, if_false});
}

// Like `select`, but gives a minimum or maximum where that is what it spells, and makes a guarded addition
// the addition of a guarded term, which can join a tree of adders.
Bits choose(Bits condition, Bits if_true, Bits if_false);

// `entries[index]`. An index past the end gives any of them.
Bits pick(llvm::ArrayRef<Bits> entries, Bits index);

Bits negate_if(Bits condition, Bits a);
inline Bits magnitude(Bits a) { return negate_if(sign_of(a), a); }

inline bool is_not(Bits a) {
  return a->op == Op::bit_xor && a->operands[1]->is_constant() && a->operands[1]->value().isAllOnes();
}

}  // namespace tandem::rtl
