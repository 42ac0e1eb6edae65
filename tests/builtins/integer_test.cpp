#include "builtins/builtin_test.hpp"

namespace tandem::test {
namespace {

template <class T>
class Integer : public BuiltinTest {};

using IntegerTypes =
    ::testing::Types<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>;
TYPED_TEST_SUITE(Integer, IntegerTypes);

// Each call of `a`, `b` and `c`, with its result.
template <class T>
std::vector<std::pair<const char*, T>> expectations(T a, T b, T c) {
  using Limits = std::numeric_limits<T>;
  using Wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
  constexpr int bits = 8 * sizeof(T);
  const std::make_unsigned_t<T> pattern = a;
  const __int128 x = a;  // NOLINT(bugprone-signed-char-misuse)
  const Wide product = static_cast<Wide>(a) * b;
  auto saturated = []<class Exact>(Exact exact) {
    return std::clamp<Exact>(exact, Limits::min(), Limits::max());
  };
  return {{"abs(a)", x < 0 ? -x : x},
          {"abs_diff(a, b)", a > b ? x - b : b - x},
          {"add_sat(a, b)", saturated(x + b)},
          {"sub_sat(a, b)", saturated(x - b)},
          {"hadd(a, b)", (x + b) >> 1},
          {"rhadd(a, b)", (x + b + 1) >> 1},
          {"min(a, b)", std::min(a, b)},
          {"max(a, b)", std::max(a, b)},
          {"clamp(a, min(b, c), max(b, c))", std::clamp(a, std::min(b, c), std::max(b, c))},
          {"clz(a)", std::countl_zero(pattern)},
          {"popcount(a)", std::popcount(pattern)},
          {"rotate(a, b)", std::rotl(pattern, static_cast<int>(b & (bits - 1)))},
          {"mul_hi(a, b)", product >> bits},
          {"mad_hi(a, b, c)", (product >> bits) + c},
          {"mad_sat(a, b, c)", saturated(product + c)},
          {"bitselect(a, b, c)", (a & ~c) | (b & c)}};
}

TYPED_TEST(Integer, FunctionsMatchWideArithmetic) {
  using T = TypeParam;
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 random(sizeof(T));  // NOLINT(bugprone-random-generator-seed)
  std::vector<T> values = {0, 1, 2, static_cast<T>(-1), Limits::min(), Limits::max(), Limits::max() / 2};
  for (int shift = 0; shift < 64; shift += 8) values.push_back(static_cast<int64_t>(random()) >> shift);
  std::vector<T> a, b, c;
  for (size_t i = 0, n = values.size(); i < n * n * n; ++i) {
    a.push_back(values[i % n]);
    b.push_back(values[i / n % n]);
    c.push_back(values[i / n / n]);
  }

  std::vector<std::string> calls;
  for (const auto& [call, result] : expectations<T>(0, 0, 0)) calls.emplace_back(call);
  const auto results = this->template evaluate_all<T>(calls, 1, a, b, c);
  for (size_t i = 0; i < a.size(); ++i) {
    const auto expected = expectations(a[i], b[i], c[i]);
    for (size_t call = 0; call < calls.size(); ++call) {
      ASSERT_EQ(results[call][i], expected[call].second)
          << calls[call] << " of " << +a[i] << ", " << +b[i] << ", " << +c[i];
    }
  }
}

using Integers = BuiltinTest;

TEST_F(Integers, MixedTypesAndVectors) {
  expect_true(
      "int4 v = (int4)(-9, 0, 6, INT_MIN) + zero;",
      {"all(clamp(v, -1, 5) == (int4)(-1, 0, 5, -1))", "all(abs(v) == (uint4)(9, 0, 6, 1u << 31))",
       "all(ctz(v) == (int4)(0, 32, 1, 31))", "all(clz(v) == (int4)(0, 32, 29, 0))",
       "all(mad24(v.xyz, (int3)-3, (int3)1) == (int3)(28, 1, -17))",
       "mul24(zero + 0x7fffffu, 0x400u) == 0xfffffc00", "upsample((char)(zero - 2), (uchar)0x80) == -384",
       "all(upsample(v.xz, (uint2)5) == (long2)(-9 * 0x100000000 + 5, 0x600000005))"});
}

}  // namespace
}  // namespace tandem::test
