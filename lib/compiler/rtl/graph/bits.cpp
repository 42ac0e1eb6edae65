#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {

namespace {

// The variable that `sum` adds to `base`, if that is what it does.
Bits addend_of(Bits sum, Bits base) {
  if (sum->op != Op::add || base->is_constant() || !llvm::is_contained(sum->operands, base)) return {};
  const Bits addend = sum->operands[sum->operands[0] == base ? 1 : 0];
  return addend->is_constant() ? Bits() : addend;
}

}  // namespace

Bits concat(llvm::ArrayRef<Bits> lowest_first) {
  unsigned width = 0;
  for (Bits part : lowest_first) width += part->width;
  return lowest_first.front()->graph->make(Op::concat, width, lowest_first);
}

Bits zero_extend(Bits a, unsigned width) {
  return width <= a->width ? low(a, width) : concat({a, a->graph->constant(width - a->width, 0)});
}

Bits sign_extend(Bits a, unsigned width) {
  return width <= a->width ? low(a, width) : a->graph->make(Op::sign_extend, width, {a});
}

Bits append_zeros(Bits a, unsigned count) {
  return count == 0 ? a : concat({a->graph->constant(count, 0), a});
}

unsigned zeros_below(Bits a) {
  if (a->is_constant()) return a->value().countr_zero();
  if (a->op != Op::concat || !a->operands[0]->is_constant()) return 0;
  return a->operands[0]->value().countr_zero();
}

Bits choose(Bits condition, Bits if_true, Bits if_false) {
  const Op test = (is_not(condition) ? condition->operands[0] : condition)->op;
  if (test == Op::less_unsigned || test == Op::less_signed) {
    const auto spells = [&](auto less, Bits a, Bits b) {
      return condition == less(a, b) || condition == ~less(b, a);
    };
    if (spells(less_unsigned, if_true, if_false)) return make(Op::min_unsigned, if_true, if_false);
    if (spells(less_unsigned, if_false, if_true)) return make(Op::max_unsigned, if_true, if_false);
    if (spells(less_signed, if_true, if_false)) return make(Op::min_signed, if_true, if_false);
    if (spells(less_signed, if_false, if_true)) return make(Op::max_signed, if_true, if_false);
  }
  const Bits zero = like(if_true, 0);
  if (const Bits addend = addend_of(if_true, if_false)) return if_false + select(condition, addend, zero);
  if (const Bits addend = addend_of(if_false, if_true)) return if_true + select(condition, zero, addend);
  return select(condition, if_true, if_false);
}

Bits pick(llvm::ArrayRef<Bits> entries, Bits index) {
  if (entries.size() == 1) return entries.front();
  const unsigned index_bits = llvm::Log2_64_Ceil(entries.size());
  index = zero_extend(index, index_bits);
  if (entries.size() > 2 && llvm::all_of(entries, [](Bits entry) { return entry->is_constant(); })) {
    Table table(size_t{1} << index_bits, entries.back()->value());
    for (size_t i = 0; i < entries.size(); ++i) table[i] = entries[i]->value();
    return index->graph->lookup(std::move(table), index);
  }
  const size_t half = size_t{1} << (index_bits - 1);
  return select(sign_of(index), pick(entries.drop_front(half), index), pick(entries.take_front(half), index));
}

Bits negate_if(Bits condition, Bits a) {
  return (a ^ sign_extend(condition, a->width)) + zero_extend(condition, a->width);
}

}  // namespace tandem::rtl
