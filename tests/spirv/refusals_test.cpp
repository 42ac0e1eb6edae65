// A bad module gives an error and a reason.
#include "spirv/spirv_test.hpp"

namespace tandem::test {
namespace {

class Refusals : public SpirvTest {
 protected:
  cl_int creation_code(const std::string& bytes) {
    return creation_error(clCreateProgramWithIL, context, bytes.data(), bytes.size());
  }
  std::string reason(const Parts& parts) { return refusal(answering_module(parts)); }
  std::string readers_reason(const Parts& parts) { return refusal(signed_by_llvm(answering_module(parts))); }
};

TEST_F(Refusals, WhatIsNoModuleMakesNoProgram) {
  const std::string good = answering_module({});
  const auto with_byte = [&](size_t offset, char byte) {
    return std::string(good).replace(offset, 1, 1, byte);
  };
  EXPECT_EQ(creation_error(clCreateProgramWithIL, context, nullptr, 4), CL_INVALID_VALUE);
  EXPECT_EQ(creation_code(""), CL_INVALID_VALUE);
  EXPECT_EQ(creation_code(answering("1")), CL_INVALID_VALUE);
  EXPECT_EQ(creation_code(good.substr(0, 20)), CL_INVALID_VALUE);
  EXPECT_EQ(creation_code(good.substr(0, good.size() - 1)), CL_INVALID_VALUE);
  EXPECT_EQ(creation_code(good.substr(0, good.size() - 12)), CL_INVALID_VALUE);
  EXPECT_EQ(creation_code(with_byte(5, 7)), CL_INVALID_VALUE);   // version 1.7
  EXPECT_EQ(creation_code(with_byte(22, 0)), CL_INVALID_VALUE);  // an instruction of no length
}

TEST_F(Refusals, TheValidatorNamesTheInstruction) {
  const std::string log = reason({.body = "%result = OpFAdd %int %one %one"});
  EXPECT_TRUE(contains(log, "invalid SPIR-V"));
  EXPECT_TRUE(contains(log, "OpFAdd"));
  EXPECT_TRUE(contains(reason({.declarations = "%double = OpTypeFloat 64"}), "Float64"));
  EXPECT_TRUE(contains(readers_reason({.annotations = "OpDecorate %one !65000"}), "Invalid decoration"));
}

TEST_F(Refusals, TheReaderNeedsNoValidator) {
  const std::pair<const char*, const char*> cases[] = {
      {"%result = OpFAdd %int %one %one", "= OpFAdd): %9 is not a floating-point value"},
      {"%result = OpIAdd %int %one %later", "is not a value that has been defined"},
      {"%result = OpIAdd %long %one %one", "the result type does not suit"},
      {"%result = OpLoad %int %one", "is not a pointer"},
      {"%result = OpCompositeExtract %int %one 3", "has no part 3"},
      {"%result = OpFunctionCall %int %answer", "the number of arguments"},
      {"OpBranch %nowhere\n%next = OpLabel\n%result = OpCopyObject %int %one", "is not a block"},
      {"OpBranch %next\n%next = OpLabel\n%result = OpPhi %int", "lacks a value for a predecessor"},
      {"OpBranch %next\n%dead = OpLabel\n%result = OpLoad %int %out\nOpBranch %next\n%next = OpLabel",
       "dominate"},
      {"%result = OpDPdx %int %one", "= OpDPdx): the instruction is not supported"}};
  for (const auto& [body, expected] : cases) EXPECT_TRUE(contains(readers_reason({.body = body}), expected));
}

TEST_F(Refusals, SayWhatNoDeviceCanDo) {
  EXPECT_TRUE(contains(
      reason({.preamble = "OpCapability PipeStorage", .declarations = "%storage = OpTypePipeStorage"}),
      "OpTypePipeStorage"));
  EXPECT_TRUE(contains(reason({.preamble = "OpCapability SubgroupDispatch",
                               .annotations = "OpExecutionMode %answer SubgroupSize 12"}),
                       "requires sub-groups of 12"));
  EXPECT_TRUE(contains(refusal(built_module("images-32.spv")), "the module has 32-bit addresses"));
  EXPECT_TRUE(contains(reason({.declarations = R"(
    %type = OpTypeFunction %int
    %endless = OpFunction %int None %type
    %start = OpLabel
    %again = OpFunctionCall %int %endless
    OpReturnValue %again
    OpFunctionEnd)",
                               .body = "%result = OpFunctionCall %int %endless"}),
                       "recursive call"));
}

TEST_F(Refusals, TypesHaveLimits) {
  const auto nested = [](const std::string& declaration, int levels) {
    std::string text = "%big = OpConstant %int 65536\n%t0 = OpTypeStruct %int\n";
    for (int level = 1; level <= levels; ++level) {
      text += "%t" + std::to_string(level) + " = ";
      for (const char letter : declaration)
        text += letter == '@' ? "%t" + std::to_string(level - 1) : std::string(1, letter);
      text += "\n";
    }
    return Parts{.declarations = text};
  };
  EXPECT_TRUE(contains(readers_reason(nested("OpTypeArray @ %big", 5)), "larger than 2 GiB"));
  EXPECT_TRUE(contains(readers_reason(nested("OpTypeArray @ %one", 300)), "nested more than 255 deep"));
  EXPECT_TRUE(contains(readers_reason(nested("OpTypeStruct @ @", 100)), "more than a million members"));
}

}  // namespace
}  // namespace tandem::test
