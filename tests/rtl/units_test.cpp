// The operators as cells, against this machine's own arithmetic.

#include <gtest/gtest.h>
#include <llvm/ADT/FloatingPointMode.h>

#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <random>

#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/graph/semantics.hpp"
#include "compiler/rtl/pipeline/expand.hpp"

namespace tandem::rtl {
namespace {

using Operands = std::array<uint64_t, 3>;

// TANDEM_TEST_SAMPLES raises it for a long run.
int sample_count() {
  const char* setting = std::getenv("TANDEM_TEST_SAMPLES");
  return setting ? std::stoi(setting) : 10000;
}

class UnitTest : public ::testing::Test {
 protected:
  Bits input(unsigned number, unsigned width = 32) { return graph.input(number, width); }

  // Also checks that each node stays in its range, on which the narrowing of cells relies.
  void expect_computes(Bits result, const std::function<Operands()>& draw,
                       const std::function<uint64_t(const Operands&)>& reference,
                       int samples = sample_count()) {
    const std::vector<Bits> nodes = reachable_from(expand({result}, [](Bits leaf) { return leaf; }));
    std::vector<llvm::APInt> values(graph.size());
    llvm::SmallVector<llvm::APInt> in;
    for (int sample = 0; sample < samples; ++sample) {
      const Operands operands = draw();
      for (Bits node : nodes) {
        in.clear();
        for (Bits operand : node->operands) in.push_back(values[operand->id]);
        values[node->id] = node->op == Op::input
                               ? llvm::APInt(64, operands[node->parameter]).trunc(node->width)
                               : evaluate(*node, in);
        if (node->op > Op::table || !node->range.contains(values[node->id])) FAIL() << name_of(node->op);
      }
      ASSERT_EQ(values[nodes.back()->id].getZExtValue(), reference(operands))
          << name_of(result->op) << " of " << std::hex << operands[0] << " " << operands[1] << " "
          << operands[2];
    }
  }

  // Runs of ones and zeros, which make ties and long carries.
  uint64_t any_integer() {
    const uint64_t bits =
        random() % 2 ? random() : (~uint64_t{0} << random() % 64) ^ (uint64_t{1} << random() % 64);
    const uint64_t shortened = bits >> random() % 64;
    return random() % 2 ? shortened : -shortened;
  }

  uint32_t any_float() {
    static constexpr uint32_t exponents[] = {0,   0,   1,   2,   24,  64,  103, 126,
                                             127, 128, 149, 150, 158, 190, 254, 255};
    const uint32_t exponent = random() % 2 ? exponents[random() % 16] : random() % 256;
    const uint32_t fraction = random() % 8 == 0 ? 0 : any_integer() & 0x7fffff;
    return (random() % 2) << 31 | exponent << 23 | fraction;
  }

  // Close in value, or a few binades away: where sums cancel and round.
  uint32_t near(uint32_t bits) {
    const uint32_t step =
        random() % 2 ? random() % 5 - 2 : (random() % 110 - 55) << 23 | (any_integer() & 0x7fffff);
    return (bits + step) ^ (random() % 2) << 31;
  }

  static float real(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }
  static uint32_t bits_of(float value) {
    return std::isnan(value) ? quiet_nan : std::bit_cast<uint32_t>(value);
  }

  void expect_float(Bits result, float (*reference)(float, float, float), int samples = sample_count()) {
    const auto draw = [&] {
      const uint32_t a = any_float();
      const uint32_t b = random() % 2 ? any_float() : near(a);
      return Operands{a, b, random() % 3 == 0 ? any_float() : near(bits_of(real(a) * real(b)))};
    };
    expect_computes(
        result, draw,
        [&](const Operands& x) { return bits_of(reference(real(x[0]), real(x[1]), real(x[2]))); }, samples);
  }

  template <class Integer>
  void expect_conversions() {
    using Limits = std::numeric_limits<Integer>;
    constexpr unsigned width = 8 * sizeof(Integer);
    expect_computes(
        graph.make(Limits::is_signed ? Op::float_from_signed : Op::float_from_unsigned, 32, {input(0, width)},
                   static_cast<unsigned>(llvm::RoundingMode::NearestTiesToEven)),
        [&] { return Operands{any_integer()}; },
        [](const Operands& x) { return bits_of(static_cast<float>(static_cast<Integer>(x[0]))); },
        sample_count() / 4);
    expect_computes(
        graph.make(Limits::is_signed ? Op::float_to_signed : Op::float_to_unsigned, width, {input(0)}),
        [&] { return Operands{any_float()}; },
        [](const Operands& x) -> std::make_unsigned_t<Integer> {
          const float value = real(x[0]);
          if (std::isnan(value)) return 0;
          if (value >= std::ldexp(1.0F, Limits::digits)) return Limits::max();
          return value <= static_cast<float>(Limits::min()) ? Limits::min() : static_cast<Integer>(value);
        },
        sample_count() / 4);
  }

  // A variable or a constant, of any number of bits, extended to `width`.
  Bits any_operand(unsigned number, unsigned width) {
    if (random() % 3 == 0 && number == 1) return graph.constant(width, any_integer());
    const Bits narrow = input(number, random() % 2 ? width : 1 + random() % width);
    return random() % 2 ? sign_extend(narrow, width) : zero_extend(narrow, width);
  }

  static llvm::APInt value_of(Bits node, const Operands& operands) {
    if (node->op == Op::input) return llvm::APInt(64, operands[node->parameter]).trunc(node->width);
    llvm::SmallVector<llvm::APInt> in;
    for (Bits operand : node->operands) in.push_back(value_of(operand, operands));
    return evaluate(*node, in);
  }

  Graph graph;
  std::mt19937_64 random{1};  // NOLINT(bugprone-random-generator-seed): repeatable on purpose
};

TEST_F(UnitTest, FloatSum) {
  expect_float(make(Op::float_add, input(0), input(1)), [](float a, float b, float) { return a + b; });
}

TEST_F(UnitTest, FloatProduct) {
  expect_float(make(Op::float_multiply, input(0), input(1)), [](float a, float b, float) { return a * b; });
}

TEST_F(UnitTest, FusedMultiplyAdd) {
  expect_float(graph.make(Op::float_multiply_add, 32, {input(0), input(1), input(2)}), std::fmaf,
               4 * sample_count());
}

TEST_F(UnitTest, FloatQuotientAndRoot) {
  expect_float(make(Op::float_divide, input(0), input(1)), [](float a, float b, float) { return a / b; });
  expect_float(graph.make(Op::float_root, 32, {input(0)}),
               [](float a, float, float) { return std::sqrt(a); });
}

TEST_F(UnitTest, RoundingToIntegers) {
  using enum llvm::RoundingMode;
  const auto rounded = [&](llvm::RoundingMode mode) {
    return graph.make(Op::float_round, 32, {input(0)}, static_cast<unsigned>(mode));
  };
  expect_float(rounded(TowardZero), [](float a, float, float) { return std::trunc(a); });
  expect_float(rounded(TowardNegative), [](float a, float, float) { return std::floor(a); });
  expect_float(rounded(TowardPositive), [](float a, float, float) { return std::ceil(a); });
  expect_float(rounded(NearestTiesToEven), [](float a, float, float) { return std::rint(a); });
  expect_float(rounded(NearestTiesToAway), [](float a, float, float) { return std::round(a); });
}

TEST_F(UnitTest, Conversions) {
  expect_conversions<int8_t>();
  expect_conversions<uint16_t>();
  expect_conversions<int32_t>();
  expect_conversions<uint32_t>();
  expect_conversions<int64_t>();
  expect_conversions<uint64_t>();
}

// The reference is LLVM's arithmetic on the operation as it was asked for, before any simplification.
TEST_F(UnitTest, IntegerOperationsAtEveryWidth) {
  for (const Op op : {Op::add,
                      Op::sub,
                      Op::bit_and,
                      Op::bit_or,
                      Op::bit_xor,
                      Op::equal,
                      Op::less_unsigned,
                      Op::less_signed,
                      Op::shift_left,
                      Op::shift_right,
                      Op::shift_right_signed,
                      Op::multiply,
                      Op::divide_unsigned,
                      Op::divide_signed,
                      Op::remainder_unsigned,
                      Op::remainder_signed,
                      Op::min_unsigned,
                      Op::min_signed,
                      Op::max_unsigned,
                      Op::max_signed}) {
    for (int shape = 0; shape < 60 && !HasFailure(); ++shape) {
      const unsigned width = 8 << random() % 4;
      const Bits a = any_operand(0, width);
      const Bits b = any_operand(1, width);
      const bool compares = op == Op::equal || op == Op::less_unsigned || op == Op::less_signed;
      const Node asked{&graph, op, compares ? 1 : width, 0, {a, b}, a->range};
      SCOPED_TRACE(std::string(name_of(op)) + ", shape " + std::to_string(shape));
      expect_computes(
          graph.make(op, asked.width, {a, b}), [&] { return Operands{any_integer(), any_integer()}; },
          [&](const Operands& x) { return evaluate(asked, {value_of(a, x), value_of(b, x)}).getZExtValue(); },
          sample_count() / 200);
    }
  }
}

TEST_F(UnitTest, BitCounts) {
  const auto draw = [&] { return Operands{any_integer()}; };
  expect_computes(
      graph.make(Op::leading_zeros, 64, {input(0, 64)}), draw,
      [](const Operands& x) { return std::countl_zero(x[0]); }, 1000);
  expect_computes(
      graph.make(Op::count_ones, 64, {input(0, 64)}), draw,
      [](const Operands& x) { return std::popcount(x[0]); }, 1000);
}

}  // namespace
}  // namespace tandem::rtl
