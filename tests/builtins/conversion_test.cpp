#include <array>

#include "builtins/builtin_test.hpp"
#include "builtins/half_reference.hpp"

namespace tandem::test {
namespace {

constexpr std::array roundings = {"", "_rte", "_rtz", "_rtp", "_rtn"};

// Values on and beside every power of two, and halfway cases for each format.
template <class T>
std::vector<T> edge_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {0, Limits::lowest(), Limits::max()};
  if (!Limits::is_integer)
    values.insert(values.end(), {Limits::quiet_NaN(), Limits::infinity(), Limits::min()});
  for (int exponent = Limits::is_integer ? 0 : -160; exponent <= 130; ++exponent) {
    const Exact power = ldexpl(1, exponent);
    for (Exact offset :
         {0.0L, 0.5L, 1.0L, 1.5L, power / 3, power * 0x1p-24L, power * 0x3p-24L, power * 0x1p-53L}) {
      for (Exact value : {power + offset, power - offset, offset - power, -power - offset}) {
        if (value >= Limits::lowest() && value <= Limits::max()) values.push_back(static_cast<T>(value));
      }
    }
  }
  return values;
}

template <class To>
To convert(Exact x, const std::string& rounding) {
  using Limits = std::numeric_limits<To>;
  const bool goes_up = rounding == "_rtp" || (rounding == "_rtz" && x < 0);
  const bool goes_down = rounding == "_rtn" || (rounding == "_rtz" && x > 0);
  if constexpr (Limits::is_integer) {
    const Exact whole = goes_up ? ceill(x) : goes_down ? floorl(x) : rounding.empty() ? truncl(x) : rintl(x);
    return std::isnan(x) ? 0 : static_cast<To>(std::clamp<Exact>(whole, Limits::min(), Limits::max()));
  } else {
    const To nearest = static_cast<To>(x);
    if (goes_up && nearest < x) return std::nextafter(nearest, Limits::infinity());
    if (goes_down && nearest > x) return std::nextafter(nearest, -Limits::infinity());
    return nearest;
  }
}

template <class From>
class Conversion : public BuiltinTest {
 protected:
  template <class To>
  void expect_conversions() {
    const std::vector<From> values = edge_values<From>();
    std::vector<std::string> calls;
    calls.reserve(roundings.size());
    for (const char* rounding : roundings) {
      calls.push_back("convert_" + type_name<To>() + "2" + (std::is_integral_v<To> ? "_sat" : "") + rounding +
                      "(a)");
    }
    const auto results = evaluate_all<To>(calls, 2, values);
    for (size_t mode = 0; mode < roundings.size(); ++mode) {
      for (size_t i = 0; i < results[mode].size(); ++i) {
        ASSERT_PRED2(same<To>, results[mode][i], convert<To>(values[i], roundings[mode]))
            << calls[mode] << " of " << std::hexfloat << +values[i];
      }
    }
  }

  template <class... To>
  void expect_conversions_to() {
    (expect_conversions<To>(), ...);
  }
};

using SourceTypes = ::testing::Types<int8_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float, double>;
TYPED_TEST_SUITE(Conversion, SourceTypes);

TYPED_TEST(Conversion, RoundsAndSaturates) {
  this->template expect_conversions_to<uint8_t, int16_t, int32_t, uint32_t, int64_t, uint64_t, float,
                                       double>();
}

using Conversions = BuiltinTest;

TEST_F(Conversions, WithoutSaturationIntegersWrap) {
  expect_true("", {"convert_uchar(zero + 0x1ff) == 0xff", "convert_char(zero + 0x80) == -128",
                   "convert_ulong(zero - 1) == ULONG_MAX", "convert_long((uint)zero - 1) == UINT_MAX",
                   "convert_int(zero - 2.7f) == -2", "convert_int_rtn(zero - 2.2f) == -3",
                   "all(convert_uint3_rte((float3)(0.5f, 1.5f, 3e9f) + zero) == (uint3)(0, 2, 3000000000))"});
}

template <class T>
class Half : public BuiltinTest {};

using FloatingTypes = ::testing::Types<float, double>;
TYPED_TEST_SUITE(Half, FloatingTypes);

// Between each finite half and the next, stores the ends and the values around the midpoint.
TYPED_TEST(Half, StoresRoundOnce) {
  using T = TypeParam;
  std::vector<T> values;
  std::vector<cl_ushort> expected;  // for each value: nearest, toward zero, up, down
  auto add = [&](T value, unsigned nearest, unsigned inner, unsigned outer) {
    values.push_back(value);
    for (unsigned bits : {nearest, inner, value < 0 ? inner : outer, value < 0 ? outer : inner})
      expected.push_back(bits);
  };
  for (unsigned bits = 0; bits < 0x10000; ++bits) {
    if ((bits & 0x7c00) == 0x7c00) continue;
    const T middle = (finite_half_value(bits) + finite_half_value(bits + 1)) / 2;
    add(finite_half_value(bits), bits, bits, bits);
    add(std::nextafter(middle, T{0}), bits, bits, bits + 1);
    add(middle, bits + bits % 2, bits, bits + 1);
    add(std::nextafter(middle, 2 * middle), bits + 1, bits, bits + 1);
  }
  const Kernel kernel = this->build_kernel(R"(
      kernel void store(global half* out, global const T* in) {
        size_t i = get_global_id(0);
        vstore_half(in[i], 4 * i, out);
        vstore_half_rtz(in[i], 4 * i + 1, out);
        vstore_half_rtp(in[i], 4 * i + 2, out);
        vstore_half_rtn(in[i], 4 * i + 3, out);
      })",
                                           "-DT=" + type_name<T>());
  const Buffer out = this->make_buffer(expected.size() * sizeof(cl_ushort));
  this->run(kernel, {{values.size()}}, out, this->upload(values));
  EXPECT_TRUE(this->template download<cl_ushort>(out) == expected);
}

TEST_F(Conversions, HalvesLoadExactly) {
  std::vector<cl_ushort> halves;
  std::vector<float> expected;
  for (unsigned bits = 0; bits < 0x7c00; ++bits) {
    halves.push_back(bits | (bits % 2) << 15);
    expected.push_back(static_cast<float>(finite_half_value(halves.back())));
  }
  const Kernel kernel = build_kernel(R"(
      kernel void load(global float4* out, global const half* in) {
        out[get_global_id(0)] = vload_half4(get_global_id(0), in);
      })");
  const Buffer out = make_buffer(expected.size() * sizeof(float));
  run(kernel, {{halves.size() / 4}}, out, upload(halves));
  EXPECT_TRUE(download<float>(out) == expected);
}

}  // namespace
}  // namespace tandem::test
