#include "compiler/rtl/pipeline/integer_units.hpp"

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

// The signed operands of a DSP48E1's multiplier.
constexpr unsigned dsp_long_bits = 25;
constexpr unsigned dsp_short_bits = 18;

// Up to this many shifted copies, adders are the better way to multiply by a constant.
constexpr size_t max_constant_terms = 4;

// An adder over only the bits that can differ and carry.
Bits narrow_add(Bits a, Bits b) {
  if (zeros_below(a) > zeros_below(b)) std::swap(a, b);
  const unsigned skipped = zeros_below(b);
  if (skipped == a->width) return a;
  if (skipped > 0) return concat({low(a, skipped), narrow_add(above(a, skipped), above(b, skipped))});
  const llvm::ConstantRange range = a->range.add(b->range);
  const unsigned unsigned_bits = std::max(range.getActiveBits(), 1U);
  const unsigned width = std::min(unsigned_bits, range.getMinSignedBits());
  const Bits sum = low(a, width) + low(b, width);
  return width == unsigned_bits ? zero_extend(sum, a->width) : sign_extend(sum, a->width);
}

// By the non-adjacent form, which has the fewest signed powers of two.
Bits product_by_adders(Bits a, llvm::APInt factor) {
  std::vector<Bits> added;
  std::vector<Bits> subtracted;
  while (!factor.isZero()) {
    if (added.size() + subtracted.size() == max_constant_terms) return {};
    const unsigned position = factor.countr_zero();
    const llvm::APInt power = llvm::APInt::getOneBitSet(a->width, position);
    const bool starts_run = position + 1 < a->width && factor[position + 1];
    (starts_run ? subtracted : added).push_back(a << position);
    factor += starts_run ? power : -power;
  }
  const Bits sum = added.empty() ? like(a, 0) : build_sum(added);
  return subtracted.empty() ? sum : sum - build_sum(subtracted);
}

struct Digit {
  Bits value;  // signed
  unsigned position;
};

// Cuts `a` into pieces that fit a signed port. All but the highest are unsigned.
std::vector<Digit> digits_of(Bits a, unsigned port_bits) {
  const unsigned width = a->signed_bits();
  std::vector<Digit> digits;
  unsigned position = std::min(zeros_below(a), width - 1);
  for (; width - position > port_bits; position += port_bits - 1) {
    digits.push_back({zero_extend(slice(a, position, port_bits - 1), port_bits), position});
  }
  digits.push_back({slice(a, position, width - position), position});
  return digits;
}

struct Tile {
  Digit a;
  Digit b;
};

std::vector<Tile> tiles_of(Bits a, Bits b) {
  std::vector<Tile> tiles;
  for (const Digit& from_a : digits_of(a, dsp_long_bits)) {
    for (const Digit& from_b : digits_of(b, dsp_short_bits)) {
      if (from_a.position + from_b.position < a->width) tiles.push_back({from_a, from_b});
    }
  }
  return tiles;
}

// Granlund and Montgomery: a product with the rounded-up reciprocal is exact at this precision.
Bits quotient_by_constant(Bits dividend, const llvm::APInt& divisor) {
  const unsigned bits = dividend->unsigned_bits();
  const unsigned point = bits + divisor.ceilLogBase2();
  const unsigned width = point + bits + 1;
  const llvm::APInt reciprocal = llvm::APInt::getOneBitSet(width, point).udiv(divisor.zextOrTrunc(width)) + 1;
  const Bits product = build_product(zero_extend(dividend, width), like(dividend, reciprocal));
  return zero_extend(above(product, point), dividend->width);
}

}  // namespace

// The shallowest terms are added first, so that the late ones pass few adders.
Bits build_sum(std::vector<Bits> terms) {
  const auto deeper = [](Bits a, Bits b) { return std::pair(a->depth, a->id) > std::pair(b->depth, b->id); };
  std::ranges::make_heap(terms, deeper);
  while (terms.size() > 1) {
    std::ranges::pop_heap(terms, deeper);
    const Bits first = terms.back();
    terms.pop_back();
    std::ranges::pop_heap(terms, deeper);
    terms.back() = narrow_add(first, terms.back());
    std::ranges::push_heap(terms, deeper);
  }
  return terms.front();
}

Bits build_product(Bits a, Bits b) {
  if (a->is_constant()) std::swap(a, b);
  if (b->is_constant()) {
    if (const Bits product = product_by_adders(a, b->value())) return product;
  }
  if (b->unsigned_bits() == 1) std::swap(a, b);
  if (a->unsigned_bits() == 1) return select(bit(a, 0), b, like(b, 0));

  std::vector<Tile> tiles = tiles_of(a, b);
  if (std::vector<Tile> turned = tiles_of(b, a); turned.size() < tiles.size()) tiles = std::move(turned);
  std::vector<Bits> terms{like(a, 0)};
  for (const auto& [x, y] : tiles) {
    const unsigned position = x.position + y.position;
    const Bits product =
        a->graph->make(Op::dsp_multiply, x.value->width + y.value->width, {x.value, y.value});
    terms.push_back(append_zeros(sign_extend(product, a->width - position), position));
  }
  return build_sum(terms);
}

// Restoring division. The remainder grows by a bit a step, so the early subtractors are short.
Division build_unsigned_division(Bits dividend, Bits divisor) {
  const unsigned width = dividend->width;
  if (divisor->is_constant() && !divisor->value().isZero()) {
    const Bits quotient = quotient_by_constant(dividend, divisor->value());
    const unsigned bits = divisor->unsigned_bits();
    const Bits remainder = low(dividend, bits) - build_product(low(quotient, bits), low(divisor, bits));
    return {quotient, zero_extend(remainder, width)};
  }
  // A zero divisor leaves the whole dividend as the remainder, and sets every bit of the quotient.
  const bool may_be_zero = divisor->range.contains(llvm::APInt::getZero(width));
  const unsigned remainder_bits = may_be_zero ? width : divisor->unsigned_bits();
  const unsigned steps = dividend->unsigned_bits();
  std::vector<Bits> quotient(width, is_zero(divisor));
  Bits remainder;
  for (unsigned position = steps; position-- > 0;) {
    remainder = remainder ? concat({bit(dividend, position), remainder}) : bit(dividend, position);
    const unsigned bits = remainder->width;
    const Bits difference =
        zero_extend(remainder, bits + 1) - zero_extend(zero_extend(divisor, bits), bits + 1);
    Bits fits = ~sign_of(difference);
    if (bits < width) fits = fits & is_zero(above(divisor, bits));
    const unsigned kept = std::min(bits, remainder_bits);
    remainder = select(fits, low(difference, kept), low(remainder, kept));
    quotient[position] = fits;
  }
  return {concat(quotient), zero_extend(remainder, width)};
}

Division build_signed_division(Bits dividend, Bits divisor) {
  const unsigned width = dividend->width;
  const auto size_of = [&](Bits a) { return zero_extend(magnitude(low(a, a->signed_bits())), width); };
  const auto [quotient, remainder] = build_unsigned_division(size_of(dividend), size_of(divisor));
  const auto with_sign = [&](Bits negative, Bits size) {
    return sign_extend(negate_if(negative, zero_extend(size, size->unsigned_bits() + 1)), width);
  };
  return {with_sign(sign_of(dividend) ^ sign_of(divisor), quotient), with_sign(sign_of(dividend), remainder)};
}

Normalised normalise(Bits a) {
  std::vector<Bits> shift(std::max(llvm::Log2_32_Ceil(a->width), 1U), a->graph->constant(1, 0));
  for (unsigned level = llvm::Log2_32_Ceil(a->width); level-- > 0;) {
    shift[level] = is_zero(high(a, 1U << level));
    a = select(shift[level], a << (1U << level), a);
  }
  return {a, concat(shift)};
}

Bits build_leading_zeros(Bits a) {
  const Normalised normal = normalise(a);
  const unsigned bits = llvm::Log2_32(a->width) + 1;
  const Bits count = zero_extend(normal.shift, bits);
  return zero_extend(select(is_zero(a), like(count, a->width), count), a->width);
}

Bits build_count_ones(Bits a) {
  std::vector<Bits> terms;
  terms.reserve(a->width);
  for (unsigned i = 0; i < a->width; ++i) terms.push_back(zero_extend(bit(a, i), a->width));
  return build_sum(terms);
}

}  // namespace tandem::rtl
