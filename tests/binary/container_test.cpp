#include "binary/container.hpp"

#include <gtest/gtest.h>

#include "binary/fields.hpp"

namespace tandem {
namespace {

Module sample_module() {
  const KernelInfo kernel{.name = "scale",
                          .arguments = {{ArgumentKind::value, 300, "factor", "big"},
                                        {ArgumentKind::image, 0, "to", "image2d_t", ImageAccess::write_only}},
                          .required_group_size = {8, 4, 2},
                          .private_bytes = uint64_t{1} << 40};
  const cpu::KernelCode code{.object = std::string("\0ELF", 4),
                             .assumes = {true, false, {8, 4, 2}, {{8, 9}}}};
  return {.address_bits = 32,
          .bitcode = "bitcode",
          .kernels = {kernel},
          .variable_bytes = 12,
          .machine_code = {{{"triple", "cpu", "+neon"}, "data", {{"scale", code}}}},
          .compiler = "maker",
          .recipe = {"source", "-DN=1", {{"a.h", true, 0, "text"}}}};
}

std::string sample_binary() {
  return write_container(std::vector{sample_module(), Module{.kind = ModuleKind::library}});
}

std::string refusal(std::string_view binary) {
  try {
    read_container(binary);
    return "";
  } catch (const FormatError& error) {
    return error.what();
  }
}

TEST(Container, KeepsEveryField) {
  const std::vector<Module> modules = read_container(sample_binary());
  ASSERT_EQ(modules.size(), 2);
  EXPECT_EQ(modules[1].kind, ModuleKind::library);
  const KernelInfo& kernel = modules[0].kernels.at(0);
  EXPECT_EQ(kernel.private_bytes, uint64_t{1} << 40);
  EXPECT_EQ(kernel.arguments.at(0).size, 300);
  EXPECT_EQ(kernel.arguments.at(1).access, ImageAccess::write_only);
  const cpu::KernelCode& code = modules[0].machine_code.at(0).kernels.at(0).code;
  EXPECT_EQ(code.object, std::string("\0ELF", 4));
  EXPECT_EQ(code.assumes, sample_module().machine_code[0].kernels[0].code.assumes);
  EXPECT_EQ(modules[0].compiler, "maker");
  EXPECT_TRUE(modules[0].recipe.inclusions.at(0).is_angled);
  EXPECT_EQ(write_container(modules), sample_binary());
}

TEST(Container, RefusesEveryTruncationAndEveryChangedByte) {
  const std::string binary = sample_binary();
  for (size_t index = 0; index < binary.size(); ++index) {
    EXPECT_NE(refusal(binary.substr(0, index)), "") << index;
    std::string damaged = binary;
    damaged[index] ^= 4;
    EXPECT_NE(refusal(damaged), "") << index;
  }
}

TEST(Container, IgnoresPadding) { EXPECT_EQ(refusal(sample_binary() + std::string(3, '\0')), ""); }

TEST(Container, SaysWhenTheVersionIsNewer) {
  std::string binary = sample_binary();
  binary[8] = 77;
  EXPECT_NE(refusal(binary).find("version 77"), std::string::npos);
}

TEST(Container, SaysWhenItIsTooLarge) {
  EXPECT_EQ(refusal(sample_binary().replace(15, 1, "\x50")), "the program binary is larger than 1 GiB");
}

TEST(Container, StepsOverMachineCodeOfAnotherAbi) {
  const Module module = sample_module();
  const std::string bytes =
      encode(0U, module.address_bits, module.bitcode, module.kernels, module.variable_bytes, 1U,
             cpu::abi_version + 1, std::string("laid out in some other way"), module.compiler, module.recipe);
  const auto opened = decode<Module>(bytes);
  EXPECT_EQ(opened.bitcode, "bitcode");
  EXPECT_TRUE(opened.machine_code.empty());
}

TEST(Archive, RefusesCountsAndValuesThatCannotBe) {
  EXPECT_THROW(decode<std::vector<KernelInfo>>(encode(UINT64_MAX)), FormatError);
  EXPECT_THROW(decode<std::string>(encode(5U) + "abcd"), FormatError);
  EXPECT_THROW(decode<uint32_t>(encode(uint64_t{1} << 32)), FormatError);
  EXPECT_THROW(decode<ArgumentInfo>(encode(6U, 0U, 0U, 0U, 0U, 0U, 0U, 0U)), FormatError);
}

}  // namespace
}  // namespace tandem
