#include "compiler/rtl/pipeline/float_units.hpp"

#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/pipeline/integer_units.hpp"

namespace tandem::rtl {
namespace {

constexpr unsigned fraction_bits = 23;
constexpr unsigned precision = 24;
constexpr int bias = 127;
constexpr unsigned exponent_bits = 11;  // signed, with room for products and quotients of denormals

// The value is significand * 2^(exponent - bias - fraction_bits).
struct Unpacked {
  explicit Unpacked(Bits a) : sign(sign_of(a)) {
    const Bits field = slice(a, fraction_bits, 8);
    const Bits fraction = low(a, fraction_bits);
    const Bits is_special = equal(field, like(field, -1));
    const Bits is_normal = any(field);
    exponent = zero_extend(concat({bit(field, 0) | ~is_normal, above(field, 1)}), exponent_bits);
    significand = concat({fraction, is_normal});
    zero = ~is_normal & is_zero(fraction);
    infinite = is_special & is_zero(fraction);
    nan = is_special & any(fraction);
  }

  // Gives denormals a leading one too. Zero gets one as well, and means nothing after.
  void make_normal() {
    const Normalised normal = normalise(significand);
    significand = concat({low(normal.value, fraction_bits), like(sign, 1)});
    exponent = exponent - zero_extend(normal.shift, exponent_bits);
  }

  Bits sign, exponent, significand, zero, infinite, nan;
};

// With gates, which for a few bits are smaller and quicker than a carry chain.
Bits exceeds(Bits digit, unsigned limit) {
  Bits result = digit->graph->constant(1, 0);
  if (limit >> digit->width) return result;
  for (unsigned i = 0; i < digit->width; ++i)
    result = limit >> i & 1 ? result & bit(digit, i) : result | bit(digit, i);
  return result;
}

// Shifts right by a non-negative amount. Whether any one was lost ends up in the lowest bit. Each step is one
// level of four-way multiplexers.
Bits shift_right_sticky(Bits a, Bits amount) {
  const unsigned bits = llvm::Log2_32_Ceil(a->width + 1);
  amount = low(amount, bits) | sign_extend(any(above(amount, bits)), bits);
  Bits lost = a->graph->constant(1, 0);
  for (unsigned level = 0; level < bits;) {
    const Bits digit = slice(amount, level, bits - level == 3 ? 3 : std::min(bits - level, 2U));
    for (unsigned step = 0; step + 1 < 1U << digit->width && step << level < a->width; ++step) {
      const Bits group = slice(a, step << level, std::min(1U << level, a->width - (step << level)));
      lost = lost | (any(group) & exceeds(digit, step));
    }
    const unsigned zeros = zeros_below(a);
    const unsigned spared = zeros - std::min(zeros, ((1U << digit->width) - 1) << level);
    if (spared < a->width) a = append_zeros(above(a, spared) >> append_zeros(digit, level), spared);
    level += digit->width;
  }
  return concat({bit(a, 0) | lost, above(a, 1)});
}

// One adder, with the carry in through an extra low bit.
Bits add_or_subtract(Bits a, Bits b, Bits subtract) {
  return above(concat({subtract, a}) + concat({subtract, b ^ sign_extend(subtract, b->width)}), 1);
}

// A result before rounding. Its exponent is the biased one of the significand's highest bit.
struct Exact {
  Bits sign, exponent, significand, infinite, nan;
  llvm::RoundingMode mode = llvm::RoundingMode::NearestTiesToEven;  // another only where nothing overflows
};

// `kept` ends in the result's last bit, the bit after it, and whether any later one is set.
Bits rounds_outwards(Bits kept, Bits sign, llvm::RoundingMode mode) {
  if (mode == llvm::RoundingMode::NearestTiesToEven) return bit(kept, 1) & (bit(kept, 0) | bit(kept, 2));
  if (mode == llvm::RoundingMode::TowardZero) return like(sign, 0);
  return any(low(kept, 2)) & (mode == llvm::RoundingMode::TowardNegative ? sign : ~sign);
}

// Of a significand that starts with its one, or is that of a denormal, and has two bits after its last.
Bits pack(const Exact& exact, Bits kept, Bits round_up) {
  const Bits is_normal = sign_of(kept);
  const Bits is_special =
      exact.nan | exact.infinite | (is_normal & ~less_signed(exact.exponent, like(exact.exponent, 255)));
  const Bits field = low(exact.exponent, 8) & sign_extend(is_normal, 8);
  const Bits special = concat({kept->graph->constant(fraction_bits - 1, 0), exact.nan, like(field, -1)});
  // A carry out of the fraction raises the exponent, if need be to that of infinity.
  const Bits rounded = select(is_special, special, concat({slice(kept, 2, fraction_bits), field})) +
                       zero_extend(round_up & ~is_special, 31);
  return concat({rounded, exact.sign & ~exact.nan});
}

Bits round_normal(const Exact& exact) {
  const Bits wide =
      append_zeros(exact.significand, std::max<int>(precision + 2 - exact.significand->width, 0));
  const Bits denormal = less_signed(exact.exponent, like(exact.exponent, 1));
  const Bits kept =
      shift_right_sticky(concat({any(low(wide, wide->width - precision - 1)), high(wide, precision + 1)}),
                         select(denormal, like(exact.exponent, 1) - exact.exponent, like(exact.exponent, 0)));
  return pack(exact, kept, rounds_outwards(kept, exact.sign, exact.mode));
}

// Moves the leading one to the top, but by no more than `room`, so a denormal needs no shift back. It goes by
// 16 bits, by 4 and by 1, and each time drops what can no longer reach the result.
class Normaliser {
 public:
  Normaliser(Bits significand, Bits negative, Bits room)
      : value(significand), sticky(like(negative, 0)), negative_(negative) {
    const unsigned coarse_steps = (significand->width - 1) / 16;
    const unsigned coarse_bits = llvm::Log2_32_Ceil(coarse_steps + 1);
    is_tight_ = is_zero(above(room, 4 + coarse_bits));
    const Bits coarse = step(4, coarse_steps, slice(room, 4, coarse_bits));
    const Bits middle = step(2, 3, slice(room, 2, 2));
    shift = concat({step(0, 3, low(room, 2)), middle, coarse});
  }

  Bits value;  // the result's bits and the next
  Bits sticky;
  Bits shift;

 private:
  Bits step(unsigned level, unsigned most, Bits allowed) {
    const unsigned unit = 1U << level;
    const unsigned kept = std::min(value->width, precision + unit);
    std::vector<Bits> digit(allowed->width, like(sticky, 0));
    Bits goes_on = like(sticky, 1);
    Bits uses_all = is_zero(allowed);
    unsigned rest = value->width - kept;
    for (unsigned count = 1; count <= most; ++count) {
      const Bits group = slice(value, value->width - count * unit, unit);
      goes_on = goes_on &
                (is_zero(group ^ sign_extend(negative_, unit)) & (~is_tight_ | exceeds(allowed, count - 1)));
      uses_all = uses_all | (goes_on & ~exceeds(allowed, count));
      for (unsigned i = 0; i < digit.size(); ++i) {
        if (count % (1U << i) == 0) digit[i] = digit[i] ^ goes_on;
      }
      const unsigned rising = std::min(rest, unit);
      rest -= rising;
      if (rising != 0) sticky = sticky | (any(slice(value, rest, rising)) & ~goes_on);
    }
    if (rest != 0) sticky = sticky | any(low(value, rest));
    is_tight_ = is_tight_ & uses_all;
    value = high(value << append_zeros(concat(digit), level), kept);
    return concat(digit);
  }

  Bits negative_;
  Bits is_tight_;  // the steps so far have used all the room that they had
};

// The exponent is at least 1. If `negative` holds, the significand is the two's complement of its size: it is
// only inverted, and rounding makes up for the one that this lacks.
Bits round(Exact exact, Bits negative = {}) {
  const unsigned padding = std::max<int>(precision + 2 - exact.significand->width, negative ? 1 : 0);
  if (!negative) negative = like(exact.sign, 0);
  const Normaliser normal(append_zeros(exact.significand, padding), negative, exact.exponent - 1);
  const Bits kept = concat({normal.sticky, normal.value ^ sign_extend(negative, precision + 1)});
  exact.exponent = exact.exponent - zero_extend(normal.shift, exponent_bits);
  return pack(exact, kept,
              select(negative & ~normal.sticky, bit(kept, 1) | bit(kept, 2),
                     rounds_outwards(kept, exact.sign, exact.mode)));
}

Bits product_of(const Unpacked& a, const Unpacked& b) {
  return build_product(zero_extend(a.significand, 2 * precision), zero_extend(b.significand, 2 * precision));
}

Bits product_is_nan(const Unpacked& a, const Unpacked& b) {
  return a.nan | b.nan | (a.infinite & b.zero) | (a.zero & b.infinite);
}

}  // namespace

Bits build_float_add(Bits a, Bits b) {
  constexpr unsigned guard_bits = 3;
  constexpr unsigned width = precision + guard_bits + 1;
  const Bits swap = less_unsigned(low(a, 31), low(b, 31));
  const Unpacked large(select(swap, b, a));
  const Unpacked small(select(swap, a, b));
  const Bits subtract = sign_of(a) ^ sign_of(b);
  const Bits aligned = shift_right_sticky(append_zeros(small.significand, guard_bits),
                                          low(large.exponent, 8) - low(small.exponent, 8));
  const Bits sum = add_or_subtract(zero_extend(append_zeros(large.significand, guard_bits), width),
                                   zero_extend(aligned, width), subtract);
  const Bits cancels = subtract & equal(low(a, 31), low(b, 31));
  return round({large.sign & ~cancels, large.exponent + 1, sum, large.infinite,
                large.nan | (large.infinite & cancels)});
}

Bits build_float_multiply(Bits a, Bits b) {
  const Unpacked x(a);
  const Unpacked y(b);
  // Zeros in front keep the exponent positive, but for products that round to zero.
  constexpr unsigned lead = precision + 1;
  const Bits exponent = x.exponent + y.exponent - (bias - 1 - static_cast<int>(lead));
  const Bits vanishes = less_signed(exponent, like(exponent, 1));
  return round({x.sign ^ y.sign, select(vanishes, like(exponent, 1), exponent),
                zero_extend(product_of(x, y), 2 * precision + lead), x.infinite | y.infinite,
                product_is_nan(x, y)});
}

// The addend starts two bits above the product and is shifted down to its place. Where it belongs higher
// still, it stays, since a product so far below only decides the rounding.
Bits build_float_multiply_add(Bits a, Bits b, Bits c) {
  constexpr unsigned guard_bits = 3;
  constexpr unsigned addend_position = guard_bits + 2 * precision + 2;
  constexpr unsigned width = addend_position + precision + 2;  // with carry and sign
  const Unpacked x(a);
  const Unpacked y(b);
  const Unpacked z(c);
  const Bits product_sign = x.sign ^ y.sign;
  const Bits subtract = product_sign ^ z.sign;

  // The exponent that the addend would have if it needed no shift.
  const Bits level = x.exponent + y.exponent - (bias + fraction_bits + guard_bits - addend_position);
  const Bits distance = level - z.exponent;
  const Bits addend_leads = sign_of(distance) | x.zero | y.zero;
  const Bits aligned = shift_right_sticky(append_zeros(z.significand, addend_position),
                                          select(addend_leads, like(distance, 0), distance));
  const Bits sum = add_or_subtract(zero_extend(append_zeros(product_of(x, y), guard_bits), width),
                                   zero_extend(aligned, width), subtract);

  const Bits product_infinite = x.infinite | y.infinite;
  const Bits finite_sign = (product_sign ^ sign_of(sum)) & ~(subtract & is_zero(sum));
  return round(
      {select(product_infinite, product_sign, select(z.infinite, z.sign, finite_sign)),
       select(addend_leads, z.exponent, level) + 1, low(sum, width - 1), product_infinite | z.infinite,
       product_is_nan(x, y) | z.nan | (product_infinite & z.infinite & subtract)},
      sign_of(sum));
}

Bits build_float_divide(Bits a, Bits b) {
  Unpacked x(a);
  Unpacked y(b);
  x.make_normal();
  y.make_normal();
  // The quotient is between 1/2 and 2; two more bits than the precision leave one to round by.
  std::vector<Bits> quotient(precision + 3);
  Bits remainder = zero_extend(x.significand, precision + 1);
  for (size_t position = quotient.size() - 1; position > 0; --position) {
    const Bits difference = zero_extend(remainder, precision + 2) - zero_extend(y.significand, precision + 2);
    quotient[position] = ~sign_of(difference);
    remainder =
        append_zeros(select(quotient[position], low(difference, precision), low(remainder, precision)), 1);
  }
  quotient[0] = any(remainder);
  const Bits whole = concat(quotient);
  const Bits is_small = ~sign_of(whole);
  const Bits significand = select(is_small, whole << 1, whole);
  return round_normal({x.sign ^ y.sign, x.exponent - y.exponent + bias - zero_extend(is_small, exponent_bits),
                       select(x.zero | y.infinite, like(whole, 0), significand), x.infinite | y.zero,
                       x.nan | y.nan | (x.zero & y.zero) | (x.infinite & y.infinite)});
}

Bits build_float_root(Bits a) {
  constexpr unsigned root_bits = precision + 1;
  Unpacked x(a);
  x.make_normal();
  const Bits twice_exponent = x.exponent + bias;
  const Bits aligned = append_zeros(x.significand, 2 * root_bits - precision);
  const Bits radicand = select(bit(twice_exponent, 0), aligned, aligned >> 1);

  Bits root = like(x.sign, 1);
  Bits remainder = high(radicand, 2) - 1;
  for (unsigned pair = root_bits - 1; pair-- > 0;) {
    remainder = concat({slice(radicand, 2 * pair, 2), remainder});
    const unsigned bits = remainder->width + 1;
    const Bits difference = zero_extend(remainder, bits) - zero_extend(append_zeros(root, 2) + 1, bits);
    root = concat({~sign_of(difference), root});
    remainder = select(bit(root, 0), low(difference, root->width + 1), low(remainder, root->width + 1));
  }
  const Bits significand = concat({any(remainder), root});
  return round_normal({x.sign, zero_extend(slice(twice_exponent, 1, 8), exponent_bits),
                       select(x.zero, like(significand, 0), significand), x.infinite,
                       x.nan | (x.sign & ~x.zero)});
}

Bits build_float_round(Bits a, llvm::RoundingMode mode) {
  using enum llvm::RoundingMode;
  constexpr int64_t half = int64_t{bias - 1} << fraction_bits;
  constexpr int64_t one = int64_t{bias} << fraction_bits;
  const Unpacked x(a);
  const Bits size = low(a, 31);
  const Bits field = high(size, 8);
  const Bits below_point = like(size, (1 << fraction_bits) - 1) >> (field - bias);

  Bits push = like(size, 0);  // added before the bits below the point are dropped
  Bits reaches_one = like(x.sign, 0);
  if (mode == NearestTiesToEven) {
    const Bits is_odd = any(zero_extend(x.significand, 31) & (below_point + 1)) & bit(below_point, 0);
    push = (below_point >> 1) + zero_extend(is_odd, 31);
    reaches_one = less_unsigned(like(size, half), size);
  } else if (mode == NearestTiesToAway) {
    push = below_point ^ (below_point >> 1);
    reaches_one = ~less_unsigned(size, like(size, half));
  } else if (mode != TowardZero) {
    const Bits outwards = mode == TowardNegative ? x.sign : ~x.sign;
    push = select(outwards, below_point, push);
    reaches_one = outwards & ~x.zero;
  }
  const Bits rounded =
      select(less_unsigned(field, like(field, bias)), select(reaches_one, like(size, one), like(size, 0)),
             (size + push) & ~below_point);
  return select(x.nan, like(a, quiet_nan), concat({rounded, x.sign}));
}

Bits build_float_from_integer(Bits a, bool is_signed, llvm::RoundingMode mode) {
  const Bits no = a->graph->constant(1, 0);
  return round({is_signed ? sign_of(a) : no, a->graph->constant(exponent_bits, bias + a->width - 1),
                is_signed ? magnitude(a) : a, no, no, mode});
}

Bits build_float_to_integer(Bits a, unsigned width, bool is_signed) {
  const Unpacked x(a);
  const Bits field = slice(a, fraction_bits, 8);
  const unsigned size_bits = is_signed ? width - 1 : width;
  const Bits largest_field = like(field, bias + size_bits - 1);
  const Bits size = high(append_zeros(x.significand, size_bits), size_bits) >> (largest_field - field);
  const Bits too_large = less_unsigned(largest_field, field);
  if (!is_signed) return select(x.nan | x.sign, like(size, 0), select(too_large, like(size, -1), size));
  const Bits limit = concat({sign_extend(~x.sign, size_bits), x.sign});
  return select(x.nan, like(limit, 0), select(too_large, limit, negate_if(x.sign, zero_extend(size, width))));
}

}  // namespace tandem::rtl
