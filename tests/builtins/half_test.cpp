#include "builtins/builtin_test.hpp"
#include "builtins/half_reference.hpp"

namespace tandem::test {
namespace {

using Halves = std::vector<cl_ushort>;

// Every pair of special values, then random ones, some of them close enough to cancel.
struct Inputs {
  Halves x, y, z;

  explicit Inputs(size_t count) {
    Halves special = {0, 1, 2, 0x3ff, 0x400, 0x3800, 0x3bff, 0x3c00, 0x3c01, 0x4200, 0x7bff, 0x7c00, 0x7e00};
    for (cl_ushort bits : Halves(special)) special.push_back(bits | 0x8000);
    std::mt19937 random;  // NOLINT(bugprone-random-generator-seed)
    for (cl_ushort first : special) {
      for (cl_ushort second : special) add(first, second, special[random() % special.size()]);
    }
    while (x.size() < count) {
      const cl_ushort first = random();
      add(first, x.size() % 2 == 0 ? random() : first ^ (random() & 0x8fff), random());
    }
  }

  void add(cl_ushort first, cl_ushort second, cl_ushort third) {
    x.push_back(first);
    y.push_back(second);
    z.push_back(third);
  }
};

struct Operation {
  const char* expression;  // of the halves x, y and z
  Exact (*exact)(Exact x, Exact y, Exact z);
};

#define OPERATION(expression, value)                                                                       \
  {expression, []([[maybe_unused]] Exact x, [[maybe_unused]] Exact y, [[maybe_unused]] Exact z) -> Exact { \
     return value;                                                                                         \
   }}

Exact rounded(Exact value) { return half_value(nearest_half(value)); }

class HalfTest : public BuiltinTest {
 protected:
  void expect_correctly_rounded(const std::vector<Operation>& operations, size_t width, const Inputs& in) {
    const std::string n = width == 1 ? "" : std::to_string(width);
    const std::string start = "({ half" + n + " x = as_half" + n + "(a), y = as_half" + n +
                              "(b), z = as_half" + n + "(c); as_ushort" + n;
    std::vector<std::string> expressions;
    expressions.reserve(operations.size());
    for (const Operation& each : operations) expressions.push_back(start + "(" + each.expression + "); })");
    const auto results = evaluate_all<cl_ushort>(expressions, width, in.x, in.y, in.z);
    for (size_t row = 0; row < operations.size(); ++row) {
      for (size_t i = 0; i < results[row].size(); ++i) {
        const Exact exact =
            operations[row].exact(half_value(in.x[i]), half_value(in.y[i]), half_value(in.z[i]));
        ASSERT_PRED2(same<Exact>, half_value(results[row][i]), rounded(exact))
            << operations[row].expression << " of " << std::hex << in.x[i] << ", " << in.y[i] << ", "
            << in.z[i];
      }
    }
  }
};

TEST_F(HalfTest, EachOperationRoundsOnce) {
  const std::vector<Operation> operations = {
      OPERATION("x + y", x + y),
      OPERATION("x - y", x - y),
      OPERATION("x * y", x * y),
      OPERATION("x / y", x / y),
      OPERATION("-x", -x),
      OPERATION("sqrt(x)", sqrtl(x)),
      OPERATION("fma(x, y, z)", fmal(x, y, z)),
      OPERATION("x * y + z", static_cast<float>(x * y) + static_cast<float>(z)),
      OPERATION("(x + y) * z / x", rounded(rounded(x + y) * z) / x),
      OPERATION("x * y < z ? x : y", rounded(x * y) < z ? x : y),
      OPERATION("copysign(x * y, z)", copysignl(x * y, z)),
      OPERATION("fdim(x, y)", fdiml(x, y)),
      OPERATION("pown(x, 3)", static_cast<float>(x * x) * static_cast<float>(x))};
  for (size_t width : {1, 8}) expect_correctly_rounded(operations, width, Inputs(16000));
}

// The product lies halfway between two halves, and the addend is too small to change a float.
TEST_F(HalfTest, FmaSeesATinyAddend) {
  Inputs in(0);
  for (int odd = 1; odd < 300; odd += 2) {
    for (cl_ushort tiny : {0x0001, 0x8001, 0}) in.add(nearest_half(1024 + odd), nearest_half(1.5), tiny);
  }
  expect_correctly_rounded({OPERATION("fma(x, y, z)", fmal(x, y, z))}, 1, in);
}

TEST_F(HalfTest, ValuesAreRoundedInDivergentLoops) {
  expect_correctly_rounded(
      {{"({ half s = x; for (int k = 0; k < (c & 7); ++k) s = s < y ? s + z : s / y; s; })",
        [](Exact x, Exact y, Exact z) {
          const int steps = std::isnan(z) ? 0 : nearest_half(z) & 7;
          for (int k = 0; k < steps; ++k) x = rounded(x < y ? x + z : x / y);
          return x;
        }}},
      1, Inputs(0));
}

// Between each finite half and the next: the midpoint and the doubles beside it.
TEST_F(HalfTest, CastsFromDoubleRoundOnce) {
  std::vector<double> values = {1e300,   -1e300,   1e-300,
                                -1e-300, INFINITY, std::bit_cast<double>(0x7ff0000000000001)};
  for (unsigned bits = 0; bits < 0x7c00; ++bits) {
    const double middle = (finite_half_value(bits) + finite_half_value(bits + 1)) / (bits % 3 == 0 ? -2 : 2);
    values.insert(values.end(), {std::nextafter(middle, 0), middle, std::nextafter(middle, 2 * middle)});
  }
  const auto results = evaluate<double>("(half)a", 1, values);
  for (size_t i = 0; i < values.size(); ++i) ASSERT_PRED2(same<Exact>, results[i], rounded(values[i])) << i;
}

TEST_F(HalfTest, ConversionsTakeEveryRounding) {
  expect_true("half one = zero + 1, inf = one / zero;",
              {"convert_half(zero + 2049) == 2048 && convert_half_rtp(zero + 2049) == 2050",
               "convert_half_rtn(zero - 2049L) == -2050 && convert_half_rtz(zero - 2051) == -2050",
               "convert_half(zero + 65519u) == 65504 && convert_half(zero + 65520ul) == inf",
               "convert_half_rtz(zero + ULONG_MAX) == 65504 && convert_half_rtn(zero + 1e300) == 65504",
               "convert_half_rtp(zero + 1e-300) == 0x1p-24h && convert_half_rtn(zero + 1e-300) == 0",
               "convert_int(one * -2.75h) == -2 && convert_int_rtn(one * -2.25h) == -3",
               "convert_uchar_sat_rte(one * 2.5h) == 2 && convert_char_sat(inf) == 127",
               "convert_long_sat(-inf) == LONG_MIN && convert_uint_sat(inf - inf) == 0",
               "(long)(one * 65504) == 65504 && (half)(uchar)(zero + 255) == 255"});
}

TEST_F(HalfTest, FunctionsOfTheFormat) {
  expect_true(
      "half one = zero + 1, inf = one / zero, tiny = one * 0x1p-24h, whole; half3 v = (half3)(one, 2, 2);"
      "local half3 shared; int n;",
      {"nextafter(one - 1, -one) == -tiny && nextafter(-one, inf) == -0x1.ffcp-1h",
       "nextafter(inf, one) == HALF_MAX && isnan(nan((ushort)zero))",
       "fract(-tiny, &whole) == 0x1.ffcp-1h && whole == -1",
       "all(modf(v * 1.25h, &shared) == (half3)(0.25h, 0.5h, 0.5h)) && all(shared == v)",
       "frexp(tiny, &n) == 0.5h && n == -23 && ilogb(tiny) == -24",
       "remquo(one * -7, 2 * one, &n) == 1 && n == -4",
       "!isnormal(tiny) && isnormal(one * HALF_MIN) && isinf(inf) && isfinite(tiny) && signbit(-tiny)",
       "all(isless(v, (half3)2) == (short3)(-1, 0, 0)) && select(one, inf, (short)zero) == 1",
       "all(shuffle(v.xy, (ushort2)(1, zero)) == v.yx) && all(clamp(v, one, 1.5h) == (half3)(1, 1.5h, 1.5h))",
       "length(v * 1000) == 3000 && length(v * tiny) == 3 * tiny && distance(v, -v) == 6",
       "dot(v, v) == 9 && normalize(v * 20000).x == one / 3",
       "all(cross(v, v.yxz) == (half3)(2, 2, -3)) && mix(one, 3 * one, 0.25h) == 1.5h"});
}

TEST_F(HalfTest, GroupSumsDoNotStall) {
  constexpr size_t items = 256;
  const Kernel kernel = build_kernel(R"(
      #pragma OPENCL EXTENSION cl_khr_fp16 : enable
      kernel void k(global float4* out, half step) {
        half x = get_local_id(0) == 0 ? 2048 : step;
        out[get_local_id(0)] = (float4)(work_group_reduce_add(x), work_group_scan_inclusive_add(x),
                                        work_group_scan_exclusive_min(x), work_group_broadcast(x, 1));
      })",
                                     "-cl-std=CL3.0");
  const Buffer out = make_buffer(items * 4 * sizeof(float));
  run(kernel, {{items}, {items}}, out, nearest_half(0.5));
  std::vector<Exact> expected;
  for (size_t i = 0; i < items; ++i)
    expected.insert(expected.end(), {2176, rounded(2048 + 0.5L * i),
                                     i == 0   ? INFINITY
                                     : i == 1 ? 2048
                                              : 0.5L,
                                     0.5});
  const std::vector<float> results = download<float>(out);
  EXPECT_EQ(std::vector<Exact>(results.begin(), results.end()), expected);
}

class HalfAccuracy : public BuiltinTest, public ::testing::WithParamInterface<MathFunction> {};

// The specification allows from 1 to 4 ulps where it does not ask for the nearest half.
TEST_P(HalfAccuracy, IsNearlyCorrectlyRounded) {
  const MathFunction& function = GetParam();
  static const Inputs in(4000);
  std::vector<cl_int> n;
  for (cl_ushort bits : in.z) n.push_back(bits % 61 - 30);
  const auto results = evaluate<float>(
      "({ half x = as_half(a), y = as_half(b), whole; half a = x, b = y; " + function.call + "; })", 1, in.x,
      in.y, n);
  for (size_t i = 0; i < results.size(); ++i) {
    const Exact exact = function.reference(half_value(in.x[i]), half_value(in.y[i]), n[i]);
    const Exact slack = function.ulps == 0 ? 0 : 0x1p-16L;
    const Exact result = results[i];
    ASSERT_TRUE(same(result, rounded(exact * (1 - slack))) || same(result, rounded(exact * (1 + slack))))
        << std::hex << in.x[i] << ", " << in.y[i] << ", " << std::dec << n[i] << " gave " << result << " for "
        << exact;
  }
}

INSTANTIATE_TEST_SUITE_P(Functions, HalfAccuracy, ::testing::ValuesIn(math_functions()),
                         [](const auto& function) { return function.param.name; });

}  // namespace
}  // namespace tandem::test
