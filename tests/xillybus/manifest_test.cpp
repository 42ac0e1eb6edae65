#include "devices/xillybus/manifest.hpp"

#include <gtest/gtest.h>

namespace tandem::xillybus {
namespace {

constexpr const char* filter = R"(<?xml version="1.0"?>
<manifest version="1">
  <shell>
    <kernel name="filter" hash="1:ab" group-size="64" id-limit="1000">
      <input argument="0" offset="-12" stride="4" span="32"/>
      <argument name="x" kind="global" type="float*" const="true"/>
      <argument name="y" kind="global" type="float*" may-overlap="0"/>
      <argument name="n" kind="value" type="int" bytes="4"/>
      <output argument="1" offset="0" stride="4" origin="launch"/>
      <scalar at="0" argument="2"/>
      <range at="4" value="groups"/>
      <result at="0" argument="1" offset="8" bytes="4" shift-argument="2" shift-scale="-4"/>
    </kernel>
  </shell>
  <plain-kernel name="own" write-file="a" read-file="/dev/b" input-bytes="2" output-bytes="1"
                test-input="00fF1020" test-output="0102"/>
</manifest>
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string refusal(const std::string& text) {
  try {
    parse_manifest(text, "m.xml");
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

void expect_filter(const std::string& text) {
  const Manifest manifest = parse_manifest(text, "m.xml");
  ASSERT_EQ(manifest.shell_kernels.size(), 1);
  const LogicKernel& kernel = manifest.shell_kernels[0];
  EXPECT_EQ(kernel.info.name, "filter");
  EXPECT_EQ(kernel.hash, "1:ab");
  EXPECT_EQ(kernel.id_limit, 1000);
  EXPECT_EQ(kernel.info.required_group_size[0], 64);
  EXPECT_TRUE(kernel.info.arguments.at(0).is_const);
  EXPECT_FALSE(kernel.info.arguments.at(1).is_const);
  EXPECT_EQ(kernel.may_overlap.at(1), std::vector<size_t>{0});
  EXPECT_EQ(kernel.inputs, (std::vector<StreamLayout>{{0, -12, 4, 32, false}}));
  EXPECT_EQ(kernel.outputs, (std::vector<StreamLayout>{{1, 0, 4, 4, true}}));
  EXPECT_EQ(kernel.scalars, (std::vector<Field>{{Field::Kind::value, 0, 4, 2}, {Field::Kind::groups, 4, 8}}));
  EXPECT_EQ(kernel.results, (std::vector<Field>{{Field::Kind::buffer, 0, 4, 1, 8, Shift{2, -4}}}));
  ASSERT_EQ(manifest.plain_kernels.size(), 1);
  EXPECT_EQ(manifest.plain_kernels[0].plain->read_file, "/dev/b");
  EXPECT_EQ(manifest.plain_kernels[0].plain->test_input,
            (Bytes{std::byte{0}, std::byte{255}, std::byte{16}, std::byte{32}}));
}

TEST(Manifest, IsReadHoweverItWasSaved) {
  expect_filter(filter);
  expect_filter("\xEF\xBB\xBF" + replaced(filter, "\n", "\r\n"));
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string_view(filter)) utf16 += {letter, '\0'};
  expect_filter(utf16);
}

TEST(Manifest, AFaultIsRefusedWithItsLine) {
  const struct {
    const char* from;
    const char* to;
    const char* start;
    const char* reason;
  } faults[] = {
      {"</kernel>", "</kernal>", "m.xml:13: ", "mismatch"},
      {"span=", "spam=", "m.xml:5: ", "spam"},
      {"span=\"32\"", "span=\"2\"", "m.xml:5: ", "less than the stride"},
      {"stride=\"4\" origin", "stride=\"0\" origin", "m.xml:9: ", "stride"},
      {"<output argument=\"1\"", "<output argument=\"3\"", "m.xml:9: ", "no argument 3"},
      {"<output argument=\"1\"", "<output argument=\"2\"", "m.xml:9: ", "not a pointer"},
      {"y\" kind=\"global", "y\" kind=\"constant", "m.xml:9: ", "cannot be written"},
      {"\"int\" bytes=\"4\"", "\"int\"", "m.xml:8: ", "needs the attribute bytes"},
      {"range at=\"4\"", "range at=\"4090\"", "m.xml:11: ", "past byte 4096"},
      {" shift-scale=\"-4\"", "", "m.xml:12: ", "go together"},
      {"\"own\"", "\"filter\"", "m.xml:16: ", "two kernels"},
      {"\"0102\"", "\"01\"", "m.xml:16: ", "whole number of items"},
      {"version=\"1\"", "version=\"4\" new=\"\"", "m.xml:2: ", "later Tandem"},
      {"manifest", "project", "m.xml:2: ", "project"},
  };
  for (const auto& fault : faults) {
    const std::string reason = refusal(replaced(filter, fault.from, fault.to));
    EXPECT_TRUE(reason.starts_with(fault.start)) << reason;
    EXPECT_NE(reason.find(fault.reason), std::string::npos) << reason;
    EXPECT_EQ(reason.find('\n'), std::string::npos) << reason;
  }
  EXPECT_TRUE(refusal("").starts_with("m.xml:1: "));
}

TEST(Manifest, EntitiesAreRefusedBeforeAnyIsLoaded) {
  const std::string text =
      replaced(filter, "<manifest ", "<!DOCTYPE manifest [<!ENTITY e SYSTEM \"entity.txt\">]>\n<manifest ");
  EXPECT_EQ(refusal(replaced(text, "<shell>", "<shell>&e;")),
            "m.xml:2: a manifest may have no DOCTYPE and no entities");
}

}  // namespace
}  // namespace tandem::xillybus
