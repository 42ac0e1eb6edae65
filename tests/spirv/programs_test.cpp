// Programs from SPIR-V, as the API shows them.
#include <array>

#include "spirv/spirv_test.hpp"

namespace tandem::test {
namespace {

class IlPrograms : public SpirvTest {
 protected:
  // It answers `chosen ? length + (wide >> 32) : 1`, and has a variable of `length` words.
  static std::string specializable() {
    return answering_module({.annotations = R"(
      OpDecorate %chosen SpecId 0
      OpDecorate %length SpecId 7
      OpDecorate %wide SpecId 8)",
                             .declarations = R"(
      %chosen = OpSpecConstantFalse %bool
      %length = OpSpecConstant %int 2
      %wide = OpSpecConstant %long 0
      %half_width = OpConstant %long 32
      %shifted = OpSpecConstantOp %long ShiftRightLogical %wide %half_width
      %high = OpSpecConstantOp %int UConvert %shifted
      %array = OpTypeArray %int %length
      %global_array = OpTypePointer CrossWorkgroup %array
      %table = OpVariable %global_array CrossWorkgroup)",
                             .body = R"(
      %sum = OpIAdd %int %length %high
      %result = OpSelect %int %chosen %sum %one)"});
  }

  // A library whose function `name` adds its step.
  static std::string adder(const std::string& name, const std::string& linkage, int step) {
    return assemble(R"(
      OpCapability Addresses
      OpCapability Kernel
      OpCapability Linkage
      OpExtension "SPV_KHR_linkonce_odr"
      OpMemoryModel Physical64 OpenCL
      OpDecorate %add LinkageAttributes ")" +
                    name + "\" " + linkage + R"(
      %int = OpTypeInt 32 0
      %type = OpTypeFunction %int %int
      %step = OpConstant %int )" +
                    std::to_string(step) + R"(
      %add = OpFunction %int None %type
      %x = OpFunctionParameter %int
      %entry = OpLabel
      %sum = OpIAdd %int %x %step
      OpReturnValue %sum
      OpFunctionEnd)");
  }

  static std::string caller() {
    return answering_module({.annotations = "OpDecorate %add LinkageAttributes \"add\" Import",
                             .declarations = R"(
      %type = OpTypeFunction %int %int
      %add = OpFunction %int None %type
      %x = OpFunctionParameter %int
      OpFunctionEnd)",
                             .body = "%result = OpFunctionCall %int %add %one"});
  }

  template <class T>
  static cl_int specialize(cl_program program, cl_uint id, T value) {
    return clSetProgramSpecializationConstant(program, id, sizeof value, &value);
  }

  static std::string il_of(cl_program program) {
    size_t size = 0;
    check(clGetProgramInfo(program, CL_PROGRAM_IL, 0, nullptr, &size));
    std::string il(size, '\0');
    check(clGetProgramInfo(program, CL_PROGRAM_IL, size, il.data(), nullptr));
    return il;
  }
};

TEST_F(IlPrograms, KeepTheirIlAndMakeBinaries) {
  const std::string module = answering_module({});
  const Program program = build_il(module);
  EXPECT_EQ(il_of(program), module);
  EXPECT_EQ(info_text(clGetProgramInfo, program, CL_PROGRAM_SOURCE), "");
  EXPECT_EQ(il_of(from_source(answering("1"))), "");
  const Program reloaded = from_binary(binary_of(program));
  ASSERT_EQ(build_code(reloaded), CL_SUCCESS);
  EXPECT_EQ(answer(reloaded), 1);
}

TEST_F(IlPrograms, EachBuildTakesTheLatestConstants) {
  const std::string module = specializable();
  const Program program = build_il(module);
  EXPECT_EQ(answer(program), 1);
  check(specialize<cl_uchar>(program, 0, 2));
  check(specialize<cl_uint>(program, 7, 5));
  check(specialize<cl_uint>(program, 7, 10));
  check(specialize<cl_ulong>(program, 8, cl_ulong{30} << 32));
  EXPECT_EQ(answer(program), 1);
  ASSERT_EQ(build_code(program), CL_SUCCESS);
  EXPECT_EQ(answer(program), 40);
  EXPECT_EQ(info<size_t>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE),
            40);
  EXPECT_EQ(il_of(program), module);
}

TEST_F(IlPrograms, WrongConstantsAreRefused) {
  const Program program = from_il(specializable());
  EXPECT_EQ(specialize<cl_uint>(program, 1, 0), CL_INVALID_SPEC_ID);
  EXPECT_EQ(specialize<cl_uint>(program, 8, 0), CL_INVALID_VALUE);
  EXPECT_EQ(clSetProgramSpecializationConstant(program, 7, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(specialize<cl_uint>(from_source(answering("1")), 7, 0), CL_INVALID_PROGRAM);
}

TEST_F(IlPrograms, LinkWithSourceBothWays) {
  EXPECT_EQ(answer(linked({compile_il(caller()), compiled("int add(int x) { return x + 10; }")})), 11);
  EXPECT_EQ(answer(linked(
                {compiled("int add(int);" + answering("add(1)")), compile_il(adder("add", "Export", 20))})),
            21);
  EXPECT_EQ(
      answer(linked(
          {compiled("kernel void answer(global int*); kernel void other(global int* p) { answer(p); }"),
           compile_il(answering_module(
               {.annotations = "OpDecorate %body LinkageAttributes \"answer\" Export", .declarations = R"(
    %body = OpFunction %void None %answer_type
    %unused = OpFunctionParameter %global_int
    %start = OpLabel
    OpReturn
    OpFunctionEnd)"}))})),
      1);
  EXPECT_TRUE(contains(refusal(caller()), "undefined function 'add'"));
}

TEST_F(IlPrograms, OnlyLinkOnceFunctionsMayBeDefinedTwice) {
  const std::string once = adder("add", "LinkOnceODR", 2);
  EXPECT_EQ(answer(linked({compile_il(once), compile_il(once), compile_il(caller())})), 3);
  const std::string exported = adder("add", "Export", 2);
  EXPECT_THROW(linked({compile_il(exported), compile_il(exported), compile_il(caller())}),
               std::runtime_error);
}

TEST_F(IlPrograms, AFunctionMayHaveTheNameOfTheBuiltinThatItUses) {
  EXPECT_EQ(
      answer(build_il(answering_module({.preamble = "%std = OpExtInstImport \"OpenCL.std\"",
                                        .annotations = "OpDecorate %own LinkageAttributes \"_Z3clzj\" Export",
                                        .declarations = R"(
    %type = OpTypeFunction %int %int
    %own = OpFunction %int None %type
    %x = OpFunctionParameter %int
    %start = OpLabel
    %zeros = OpExtInst %int %std clz %x
    %more = OpIAdd %int %zeros %one
    OpReturnValue %more
    OpFunctionEnd)",
                                        .body = "%result = OpFunctionCall %int %own %one"}))),
      32);
}

TEST_F(IlPrograms, FromLlvmMayBreakTheRulesThatItBreaks) {
  const std::string module = answering_module({.declarations = R"(
    %zero = OpConstantNull %int
    %box = OpTypeStruct %int
    %global_box = OpTypePointer CrossWorkgroup %box)",
                                               .body = R"(
    %boxed = OpBitcast %global_box %out
    %inside = OpAccessChain %global_int %boxed %zero
    OpStore %inside %one
    %result = OpLoad %int %boxed)"});
  EXPECT_TRUE(contains(refusal(module), "invalid SPIR-V"));
  EXPECT_EQ(answer(build_il(signed_by_llvm(module))), 1);
}

TEST_F(IlPrograms, DebugInformationIsNotLookedAt) {
  const Parts parts{.preamble = "%debug = OpExtInstImport \"OpenCL.DebugInfo.100\"", .declarations = R"(
    %early = OpExtInst %void %debug DebugTypeQualifier %late ConstType
    %late = OpExtInst %void %debug DebugInfoNone)"};
  EXPECT_EQ(answer(build_il(answering_module(parts))), 1);
}

TEST_F(IlPrograms, ExecutionModesSetTheSizes) {
  const Program program = build_il(answering_module({.preamble = "OpCapability SubgroupDispatch",
                                                     .annotations = R"(
    OpExecutionModeId %answer LocalSizeId %width %one %one
    OpExecutionMode %answer SubgroupSize 4)",
                                                     .declarations = "%width = OpConstant %int 24"}));
  const Kernel kernel = make_kernel(program, "answer");
  using Size = std::array<size_t, 3>;
  const Size size = info<Size>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  EXPECT_EQ(size, (Size{24, 1, 1}));
  EXPECT_EQ(info<size_t>(clGetKernelSubGroupInfo, kernel, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                         sizeof size, size.data()),
            6);
}

TEST_F(IlPrograms, GroupsMayBeUnevenUnlessTheBuildForbidsIt) {
  const Buffer out = upload<int>({0});
  const Range uneven{{5}, {2}};
  EXPECT_NO_THROW(run(make_kernel(build_il(answering_module({})), "answer"), uneven, out));
  const Kernel strict = make_kernel(build_il(answering_module({}), "-cl-uniform-work-group-size"), "answer");
  EXPECT_THROW(run(strict, uneven, out), std::runtime_error);
}

TEST_F(IlPrograms, ArgumentsAreDescribedAndPassed) {
  const Program program = build_il(assemble(R"(
    OpCapability Addresses
    OpCapability Kernel
    OpCapability Int8
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %main "derived"
    OpEntryPoint Kernel %main "recorded"
    %types = OpString "kernel_arg_type.recorded.uint*,Pair<a,b>,Other,"
    OpName %out "out"
    OpName %pair "struct.Pair"
    OpDecorate %out FuncParamAttr NoAlias
    OpDecorate %copy FuncParamAttr ByVal
    %void = OpTypeVoid
    %byte = OpTypeInt 8 0
    %int = OpTypeInt 32 0
    %int4 = OpTypeVector %int 4
    %pair = OpTypeStruct %byte %int4
    %global_int = OpTypePointer CrossWorkgroup %int
    %private_pair = OpTypePointer Function %pair
    %type = OpTypeFunction %void %global_int %pair %private_pair
    %main = OpFunction %void None %type
    %out = OpFunctionParameter %global_int
    %value = OpFunctionParameter %pair
    %copy = OpFunctionParameter %private_pair
    %entry = OpLabel
    %loaded = OpLoad %pair %copy
    %first = OpCompositeExtract %int %value 1 0
    %second = OpCompositeExtract %int %loaded 1 3
    %sum = OpIAdd %int %first %second
    OpStore %out %sum
    OpReturn
    OpFunctionEnd)"));
  const Kernel derived = make_kernel(program, "derived");
  EXPECT_EQ(info_text(clGetKernelArgInfo, derived, 0, CL_KERNEL_ARG_NAME), "out");
  EXPECT_EQ(info_text(clGetKernelArgInfo, derived, 0, CL_KERNEL_ARG_TYPE_NAME), "int*");
  EXPECT_EQ(info_text(clGetKernelArgInfo, derived, 2, CL_KERNEL_ARG_TYPE_NAME), "struct Pair");
  EXPECT_EQ(info<cl_bitfield>(clGetKernelArgInfo, derived, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
            CL_KERNEL_ARG_TYPE_RESTRICT);
  EXPECT_EQ(info_text(clGetKernelArgInfo, make_kernel(program, "recorded"), 1, CL_KERNEL_ARG_TYPE_NAME),
            "Pair<a,b>");

  struct Pair {
    cl_uchar tag;
    cl_int4 numbers;
  };
  const Buffer out = upload<int>({0});
  run(derived, {{1}}, out, Pair{0, {{1, 2, 3, 4}}}, Pair{0, {{10, 20, 30, 40}}});
  EXPECT_EQ(download<int>(out).front(), 41);
}

}  // namespace
}  // namespace tandem::test
