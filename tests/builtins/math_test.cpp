#include <cstring>
#include <numbers>

#include "builtins/builtin_test.hpp"
#include "builtins/math_reference.hpp"

namespace tandem::test {
namespace {

template <class T>
std::vector<T> special_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {0, 0.25, 0.5, 1, 1.5, 2, 2.5, 3, 8, INFINITY, NAN};
  for (T edge : {Limits::max(), Limits::min(), Limits::denorm_min(), 1 + Limits::epsilon(),
                 1 - Limits::epsilon() / 2, 1 / Limits::epsilon() + 1}) {
    values.push_back(edge);
  }
  // Just inside the ranges of exp and sinh, and the numbers that are closest to multiples of pi/2.
  for (double hard : {88.72283, 89.4, 709.7827128, 710.47, 0x1.f37c8ap+95, 0x1.6ac5b262ca1ffp+849}) {
    values.push_back(static_cast<T>(hard));
  }
  for (T value : std::vector(values)) values.push_back(-value);
  return values;
}

template <class T>
T random_value(std::mt19937_64& random) {
  using Limits = std::numeric_limits<T>;
  const double unit = std::uniform_real_distribution(-1.0, 1.0)(random);
  const uint64_t bits = random();
  T any = 0;
  std::memcpy(&any, &bits, sizeof any);
  switch (random() % 7) {
    case 0: return any;
    case 1: return unit;
    case 2: return unit * 10;
    case 3: return unit * Limits::max_exponent * (bits % 2 == 0 ? 1.2 : 0.25);
    case 4: return 1 + std::ldexp(unit, -static_cast<int>(bits % Limits::digits));
    case 5: return std::round(std::ldexp(unit, bits % 20)) * std::numbers::pi / 2;
    default: return std::ldexp(unit, static_cast<int>(bits % 64) - 32);
  }
}

// Every pair of special values, then random ones. Half of the exponents keep a power within range.
template <class T>
struct Inputs {
  std::vector<T> a;
  std::vector<T> b;
  std::vector<cl_int> c;

  Inputs() {
    for (T x : special_values<T>()) {
      for (T y : special_values<T>()) add(x, y);
    }
    std::mt19937_64 random;  // NOLINT(bugprone-random-generator-seed)
    std::uniform_real_distribution share(-1.1, 1.0);
    for (int i = 0; i < 4000; ++i) {
      const T x = random_value<T>(random);
      add(x, random_value<T>(random));
      add(x, share(random) * std::numeric_limits<T>::max_exponent / std::log2(std::abs(x)));
    }
  }

  void add(T x, T y) {
    a.push_back(x);
    b.push_back(y);
    c.push_back(std::abs(y) < 2e9 ? static_cast<cl_int>(y) : y > 0 ? CL_INT_MAX : CL_INT_MIN);
  }
};

template <class T>
const Inputs<T>& inputs() {
  static const Inputs<T> shared;
  return shared;
}

template <class T>
double error_in_ulps(T result, Exact exact) {
  using Limits = std::numeric_limits<T>;
  if (same(result, static_cast<T>(exact))) return 0;
  if (std::isnan(result) || !std::isfinite(exact) || exact == 0) return INFINITY;
  const Exact value = std::isinf(result) ? copysignl(ldexpl(1, Limits::max_exponent), result) : result;
  const int exponent = std::max(ilogbl(exact), Limits::min_exponent - 1);
  return static_cast<double>(fabsl(ldexpl(value - exact, Limits::digits - 1 - exponent)));
}

class MathAccuracy : public BuiltinTest, public ::testing::WithParamInterface<MathFunction> {
 protected:
  template <class T>
  void expect_within_limit() {
    const MathFunction& function = GetParam();
    const Inputs<T>& in = inputs<T>();
    const std::vector<T> results = evaluate<T>(function.call, 1, in.a, in.b, in.c);
    double largest = 0;
    for (size_t i = 0; i < results.size(); ++i) {
      const Exact exact = function.reference(in.a[i], in.b[i], in.c[i]);
      const double error = error_in_ulps(results[i], exact);
      ASSERT_LE(error, function.ulps) << std::hexfloat << type_name<T>() << " a = " << in.a[i]
                                      << ", b = " << in.b[i] << " gave " << results[i] << " for " << exact;
      largest = std::max(largest, error);
    }
    RecordProperty(type_name<T>() + "_ulps", std::to_string(largest));
  }
};

TEST_P(MathAccuracy, IsWithinTheLimit) {
  expect_within_limit<float>();
  expect_within_limit<double>();
}

INSTANTIATE_TEST_SUITE_P(Functions, MathAccuracy, ::testing::ValuesIn(math_functions()),
                         [](const auto& function) { return function.param.name; });

using Math = BuiltinTest;

// These take each way to a vector form: straight-line code, a rare branch, a loop and a second result.
TEST_F(Math, VectorsGiveTheBitsOfScalars) {
  const std::vector<std::string> calls = {"pow(a, b)", "pown(a, c)", "fmax(a, 0.5f)",
                                          "sin(a)",    "fmod(a, b)", "fract(a, &whole) - whole"};
  const Inputs<float>& in = inputs<float>();
  const auto scalars = evaluate_all<float>(calls, 1, in.a, in.b, in.c);
  for (size_t width : {3, 8}) {
    const auto vectors = evaluate_all<float>(calls, width, in.a, in.b, in.c);
    for (size_t call = 0; call < calls.size(); ++call) {
      EXPECT_TRUE(std::equal(vectors[call].begin(), vectors[call].end(), scalars[call].begin(), same<float>))
          << calls[call] << " at width " << width;
    }
  }
}

TEST_F(Math, NativeAndHalfFormsAreClose) {
  std::vector<float> a(1000);
  for (size_t i = 0; i < a.size(); ++i) a[i] = 0.01f * static_cast<float>(i + 1);
  const std::vector<std::string> names = {"cos",  "exp",   "exp2",  "exp10", "log",
                                          "log2", "log10", "rsqrt", "sin",   "sqrt"};
  std::vector<std::string> calls;
  for (const char* prefix : {"", "native_", "half_"}) {
    for (const std::string& name : names) calls.push_back(prefix + name + "(a)");
    calls.push_back(prefix + std::string("powr(a, 2.5f)"));
    calls.push_back(prefix + std::string("tan(a / 8)"));
  }
  const auto results = evaluate_all<float>(calls, 1, a);
  const size_t forms = calls.size() / 3;
  for (size_t call = forms; call < calls.size(); ++call) {
    for (size_t i = 0; i < a.size(); ++i) {
      const float full = results[call % forms][i];
      ASSERT_NEAR(results[call][i], full, 4e-6 * std::max(std::abs(full), 0.1f))
          << calls[call] << " of " << a[i];
    }
  }
}

TEST_F(Math, EdgesAndExactValues) {
  expect_true(
      "float one = zero + 1, inf = one / zero, nan_ = inf - inf, whole; int n; local float shared;",
      {"exp(one - 1) == 1 && cos(one - 1) == 1 && cosh(one - 1) == 1 && erfc(one - 1) == 1",
       "exp2(one * 10) == 1024 && log2(one * 1024) == 10 && log10(one * 1000) == 3",
       "pow(one * 2, 10) == 1024 && pow(one * 3, 2) == 9 && pow(one * -7, 3) == -343",
       "pown(one * 10, 3) == 1000",
       "cbrt(one * -27) == -3 && tgamma(one * 6) == 120 && lgamma(one * 2) == 0 && erf(inf) == 1",
       "atan2pi(inf, -inf) == 0.75f && acospi(-one) == 1 && asinpi(one) == 0.5f && tanh(inf) == 1",
       "fmin(nan_, one) == 1 && fmin(one, nan_) == 1 && fmax(nan_, one) == 1 && fmax(one, nan_) == 1",
       "minmag(-3 * one, 2) == 2 && maxmag(-3 * one, 2) == -3 && minmag(one, -one) == -1",
       "fdim(one, 3) == 0 && fdim(3, one) == 2 && isnan(fdim(nan_, one))",
       "fma(one + 0x1p-12f, one - 0x1p-12f, -1) == -0x1p-24f && mad(one * 2, 3, 4) == 10",
       "fract(one * -0x1p-40f, &whole) == 0x1.fffffep-1f && whole == -1",
       "signbit(fract(-inf, &shared)) && shared == -inf",
       "frexp(one * 0x1p-149f, &n) == 0.5f && n == -148",
       "remquo(one * -7, 2, &n) == 1 && n == -4",
       "remquo(one * 0x1p40f, 3, &n) == 1 && n == ((1L << 40) / 3 & 127)",
       "lgamma_r(one * -2.5f, &n) < 0 && n == -1",
       "ilogb(one * 0x1p-140f) == -140 && ilogb(one - 1) == FP_ILOGB0 && ilogb(nan_) == FP_ILOGBNAN",
       "nextafter(one - 1, -1) == -0x1p-149f && nextafter(-one, 0) == -0x1.fffffep-1f",
       "nextafter(inf, 0) == FLT_MAX && isnan(nan((uint)zero))",
       "native_exp(-inf) == 0 && native_exp(one * 100) == inf && native_log(one - 1) == -inf",
       "native_powr(one - 1, 2) == 0 && native_cos(one - 1) == 1 && fabs(native_sin(one * 1e30f)) <= 1"});
}

// Array libraries compare it with the host's to one ulp.
TEST_F(Math, ArctangentOfLargeArgumentsIsWithinOneUlp) {
  std::vector<float> a(8000);
  for (size_t i = 0; i < a.size(); ++i) a[i] = 2 + 0.001f * static_cast<float>(i);
  const std::vector<float> results = evaluate<float>("atan(a)", 1, a);
  for (size_t i = 0; i < a.size(); ++i) ASSERT_LE(error_in_ulps(results[i], atanl(a[i])), 1) << a[i];
}

TEST_F(Math, SmallConstantPowersAreWithinTheLimit) {
  const Inputs<float>& in = inputs<float>();
  const auto results =
      evaluate_all<float>({"pow(a, 2)", "pown(a, 3)", "pow(a, 7.0f)", "pow(a, 8.5f)"}, 2, in.a);
  const Exact exponents[] = {2, 3, 7, 8.5};
  for (size_t call = 0; call < results.size(); ++call) {
    for (size_t i = 0; i < results[call].size(); ++i) {
      ASSERT_LE(error_in_ulps(results[call][i], powl(in.a[i], exponents[call])), 16)
          << in.a[i] << "^" << exponents[call];
    }
  }
}

TEST_F(Math, RelaxedFormsKeepTheirBounds) {
  const Kernel kernel = build_kernel(
      "kernel void k(global float2* x) { x[0] = pow(x[0], x[1]); x[1] = sin(x[1]); x[2] = cos(x[2]); }",
      "-cl-fast-relaxed-math");
  const Buffer x = upload(std::vector<float>{-1.5f, 7, 3, -2.5f, 0, 3});
  run(kernel, {{1}}, x);
  const std::vector<float> results = download<float>(x);
  const double expected[] = {-3.375, std::pow(7, -2.5), std::sin(3), std::sin(-2.5), 1, std::cos(3)};
  for (size_t i = 0; i < results.size(); ++i) EXPECT_NEAR(results[i], expected[i], 1e-5) << i;
}

TEST_F(Math, AProgramsOwnOverloadDoesNotReachIntoTheLibrary) {
  const Kernel kernel = build_kernel(R"(
      __attribute__((overloadable)) uint mul_hi(uint a, uint b) { return 7; }
      kernel void k(global float* x) { x[1] = mul_hi(1u, 2u); x[0] = sin(x[0]); })");
  const Buffer x = upload(std::vector<float>{1e10f, 0});
  run(kernel, {{1}}, x);
  EXPECT_FLOAT_EQ(download<float>(x)[0], std::sin(1e10f));
  EXPECT_EQ(download<float>(x)[1], 7);
}

}  // namespace
}  // namespace tandem::test
