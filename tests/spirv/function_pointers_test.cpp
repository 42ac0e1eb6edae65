// SPV_INTEL_function_pointers, in which C++ compilers write virtual functions.
#include "spirv/spirv_test.hpp"

namespace tandem::test {
namespace {

class FunctionPointers : public SpirvTest {
 protected:
  // %table holds %to_double, %to_negate and %to_descend. The last gives its argument, by that many calls of
  // itself through a pointer.
  static std::string module(const std::string& body, const std::string& annotations = "",
                            const std::string& more = "") {
    return signed_by_llvm(
        answering_module({.preamble = preamble,
                          .annotations = "OpDecorate %ids BuiltIn GlobalInvocationId\n" + annotations,
                          .declarations = R"(
      %zero = OpConstant %int 0
      %three = OpConstant %int 3
      %four = OpConstant %int 4
      %int3 = OpTypeVector %int 3
      %input = OpTypePointer Input %int3
      %ids = OpVariable %input Input
      %type = OpTypeFunction %int %int
      %pointer = OpTypePointer CodeSectionINTEL %type
      %pointers = OpTypeArray %pointer %three
      %to_pointer = OpTypePointer CrossWorkgroup %pointer
      %to_pointers = OpTypePointer CrossWorkgroup %pointers
      %null = OpConstantNull %pointer
      %to_double = OpConstantFunctionPointerINTEL %pointer %double
      %to_negate = OpConstantFunctionPointerINTEL %pointer %negate
      %to_descend = OpConstantFunctionPointerINTEL %pointer %descend
      %entries = OpConstantComposite %pointers %to_double %to_negate %to_descend
      %table = OpVariable %to_pointers CrossWorkgroup %entries
      )" + more + R"(
      %double = OpFunction %int None %type
      %x = OpFunctionParameter %int
      %double_start = OpLabel
      %twice = OpIAdd %int %x %x
      OpReturnValue %twice
      OpFunctionEnd
      %negate = OpFunction %int None %type
      %y = OpFunctionParameter %int
      %negate_start = OpLabel
      %negative = OpSNegate %int %y
      OpReturnValue %negative
      OpFunctionEnd
      %descend = OpFunction %int None %type
      %n = OpFunctionParameter %int
      %descend_start = OpLabel
      %is_last = OpIEqual %bool %n %zero
      OpBranchConditional %is_last %last %deeper
      %last = OpLabel
      OpReturnValue %zero
      %deeper = OpLabel
      %less = OpISub %int %n %one
      %below = OpFunctionPointerCallINTEL %int %to_descend %less
      %depth = OpIAdd %int %below %one
      OpReturnValue %depth
      OpFunctionEnd)",
                          .body = body}));
  }

  void expect_failure(const std::string& body) {
    const Program program = build_il(module(body));
    testing::internal::CaptureStderr();
    EXPECT_ANY_THROW(answer(program));
    EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(), "at most 4 such calls are nested"));
  }

  static constexpr const char* preamble = R"(
      OpCapability FunctionPointersINTEL
      OpExtension "SPV_INTEL_function_pointers")";
};

TEST_F(FunctionPointers, EachWorkItemChoosesFromATable) {
  constexpr int items = 100;
  const std::string binary = module(R"(
      %all = OpLoad %int3 %ids
      %id = OpCompositeExtract %int %all 0
      %choice = OpUMod %int %id %three
      %argument = OpUMod %int %id %four
      %entry_place = OpAccessChain %to_pointer %table %choice
      %chosen = OpLoad %pointer %entry_place
      %value = OpFunctionPointerCallINTEL %int %chosen %argument
      %next = OpIAdd %int %id %one
      %own = OpPtrAccessChain %global_int %out %next
      OpStore %own %value
      %result = OpCopyObject %int %one)");
  std::vector<int> expected{1};
  for (int id = 0; id < items; ++id) expected.push_back(std::array{2, -1, 1}[id % 3] * (id % 4));
  for (const char* options : {"", "-cl-opt-disable", "-g"}) {
    const Buffer out = make_buffer(expected.size() * sizeof(int));
    run(make_kernel(build_il(binary, options), "answer"), {{items}}, out);
    EXPECT_EQ(download<int>(out), expected) << options;
  }
}

TEST_F(FunctionPointers, AddressesAreDistinctAndNotNull) {
  EXPECT_EQ(answer(build_il(module(R"(
      %place = OpAccessChain %to_pointer %table %one
      %second = OpLoad %pointer %place
      %a = OpConvertPtrToU %long %second
      %b = OpConvertPtrToU %long %to_negate
      %c = OpConvertPtrToU %long %to_double
      %d = OpConvertPtrToU %long %null
      %same = OpIEqual %bool %a %b
      %other = OpINotEqual %bool %a %c
      %some = OpINotEqual %bool %a %d
      %both = OpLogicalAnd %bool %same %other
      %all = OpLogicalAnd %bool %both %some
      %result = OpSelect %int %all %four %zero)"))),
            4);
}

TEST_F(FunctionPointers, APointerMayLeadIntoAnotherObject) {
  const Program user = compile_il(module("%result = OpFunctionPointerCallINTEL %int %to_outside %four",
                                         R"(OpDecorate %outside LinkageAttributes "square" Import)", R"(
      %to_outside = OpConstantFunctionPointerINTEL %pointer %outside
      %outside = OpFunction %int None %type
      %z = OpFunctionParameter %int
      OpFunctionEnd)"));
  EXPECT_EQ(answer(linked({user, compiled("int square(int x) { return x * x; }")})), 16);
}

TEST_F(FunctionPointers, ABadCallFailsTheLaunch) {
  expect_failure("%result = OpFunctionPointerCallINTEL %int %null %one");
  expect_failure("%result = OpFunctionPointerCallINTEL %int %to_double %one %one");
  expect_failure("%result = OpFunctionPointerCallINTEL %int %to_descend %four");
}

TEST_F(FunctionPointers, OnlyFunctionsHaveSuchAddresses) {
  EXPECT_TRUE(contains(refusal(module("%result = OpCopyObject %int %one", "",
                                      "%bad = OpConstantFunctionPointerINTEL %pointer %one")),
                       "is not a function"));
}

}  // namespace
}  // namespace tandem::test
