#include "devices/common/printf.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <optional>
#include <vector>

namespace tandem::cpu {
namespace {

struct Argument {
  PrintfKind kind;
  uint8_t bits;
  std::vector<uint64_t> elements;
};

Argument integers(uint8_t bits, std::vector<uint64_t> elements) {
  return {PrintfKind::integer, bits, std::move(elements)};
}

Argument floats(std::initializer_list<double> values) {
  Argument argument{PrintfKind::floating, 64, {}};
  for (const double value : values) argument.elements.push_back(std::bit_cast<uint64_t>(value));
  return argument;
}

Argument text(const char* value) { return {PrintfKind::pointer, 64, {reinterpret_cast<uintptr_t>(value)}}; }

std::optional<std::string> printed(const char* format, const std::vector<Argument>& arguments = {}) {
  std::vector<PrintfShape> shapes;
  std::vector<uint64_t> values;
  for (const Argument& each : arguments) {
    shapes.push_back({each.kind, each.bits, static_cast<uint8_t>(each.elements.size())});
    values.insert(values.end(), each.elements.begin(), each.elements.end());
  }
  shapes.push_back({PrintfKind::end, 0, 0});
  std::string output;
  return format_printf(output, format, shapes.data(), values.data()) ? std::optional(output) : std::nullopt;
}

TEST(Printf, FormatsScalars) {
  EXPECT_EQ(printed("100%% [%-5d] %#06x %c",
                    {integers(32, {0xfffffffd}), integers(32, {255}), integers(32, {'q'})}),
            "100% [-3   ] 0x00ff q");
  EXPECT_EQ(printed("%+.2f %e %.3s", {floats({1.005}), floats({-1500}), text("tandem")}),
            "+1.00 -1.500000e+03 tan");
}

TEST(Printf, LengthsNarrowAndArgumentsKeepTheirSign) {
  EXPECT_EQ(printed("%hhd %hu", {integers(32, {0x1ff}), integers(32, {0x12345})}), "-1 9029");
  EXPECT_EQ(printed("%ld %lu", {integers(32, {0xffffffff}), integers(64, {UINT64_MAX})}),
            "-1 18446744073709551615");
}

TEST(Printf, SeparatesVectorElements) {
  EXPECT_EQ(printed("%v3hhd|%v2hhu", {integers(8, {0xff, 2, 0x80}), integers(8, {0xff, 0})}),
            "-1,2,-128|255,0");
  EXPECT_EQ(printed("%5.1v2hlf", {floats({1, -2.5})}), "  1.0, -2.5");
}

TEST(Printf, WritesLongFields) {
  EXPECT_EQ(printed("%300d", {integers(32, {7})}), std::string(299, ' ') + "7");
}

TEST(Printf, RefusesFormatsThatDisagreeWithTheArguments) {
  EXPECT_FALSE(printed("%d"));
  EXPECT_FALSE(printed("%"));
  EXPECT_FALSE(printed("%s", {integers(32, {12345})}));
  EXPECT_FALSE(printed("%n", {text("")}));
  EXPECT_FALSE(printed("%v4hld", {integers(32, {1, 2})}));
  EXPECT_FALSE(printed("%99999999999d", {integers(32, {1})}));
}

}  // namespace
}  // namespace tandem::cpu
