// What SYCL compilers emit, pipes and device-side enqueue.
#include "spirv/spirv_test.hpp"

namespace tandem::test {
namespace {

using IlExtensions = SpirvTest;

TEST_F(IlExtensions, UniformGroupInstructions) {
  EXPECT_EQ(answer(build_il(answering_module({.preamble = R"(
      OpCapability Groups
      OpCapability GroupUniformArithmeticKHR
      OpExtension "SPV_KHR_uniform_group_instructions")",
                                              .declarations = "%group = OpConstant %int 2",
                                              .body = R"(
      %product = OpGroupIMulKHR %int %group ExclusiveScan %group
      %bits = OpGroupBitwiseOrKHR %int %group Reduce %group
      %result = OpIAdd %int %product %bits)"}))),
            3);
}

TEST_F(IlExtensions, AGroupsShortsKeepTheirSigns) {
  EXPECT_EQ(answer(build_il(answering_module({.preamble = "OpCapability Groups OpCapability Int16",
                                              .declarations = R"(
      %group = OpConstant %int 2
      %short = OpTypeInt 16 0
      %negative = OpConstant %short 65531)",
                                              .body = R"(
      %sum = OpGroupIAdd %short %group Reduce %negative
      %result = OpSConvert %int %sum)"}))),
            -5);
}

TEST_F(IlExtensions, ALoopsLastStepCountsOnlyWhereItIsSeen) {
  const auto counting = [&](const std::string& seen) {
    return answer(build_il(
        answering_module({.declarations = "%five = OpConstant %int 5 %yes = OpConstantTrue %bool", .body = R"(
      OpBranch %header
      %header = OpLabel
      %i = OpPhi %int %one %entry %step %body
      %last = OpPhi %int %one %entry %next %body
      %goes_on = OpPhi %bool %yes %entry %inside %body
      OpBranchConditional %goes_on %body %end
      %body = OpLabel
      %next = OpIAdd %int %i %one
      %inside = OpULessThan %bool %next %five
      %step = OpSelect %int %inside %next %one
      OpBranch %header
      %end = OpLabel
      %result = OpCopyObject %int )" + seen})));
  };
  EXPECT_EQ(counting("%i"), 1);
  EXPECT_EQ(counting("%last"), 5);
}

TEST_F(IlExtensions, AFailedAssertionFailsTheLaunch) {
  const Program program =
      build_il(answering_module({.preamble = "OpCapability GenericPointer",
                                 .annotations = R"(OpName %fail "__devicelib_assert_fail")",
                                 .declarations = R"(
      %char = OpTypeInt 8 0
      %text = OpTypePointer Generic %char
      %none = OpConstantNull %text
      %zero = OpConstant %long 0
      %type = OpTypeFunction %void %text %text %int %text %long %long %long %long %long %long
      %fail = OpFunction %void None %type
      %p0 = OpFunctionParameter %text
      %p1 = OpFunctionParameter %text
      %p2 = OpFunctionParameter %int
      %p3 = OpFunctionParameter %text
      %p4 = OpFunctionParameter %long
      %p5 = OpFunctionParameter %long
      %p6 = OpFunctionParameter %long
      %p7 = OpFunctionParameter %long
      %p8 = OpFunctionParameter %long
      %p9 = OpFunctionParameter %long
      %start = OpLabel
      OpReturn
      OpFunctionEnd)",
                                 .body = R"(
      %call = OpFunctionCall %void %fail %none %none %one %none %zero %zero %zero %zero %zero %zero
      %result = OpCopyObject %int %one)"}));
  testing::internal::CaptureStderr();
  EXPECT_ANY_THROW(answer(program));
  EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(), "?:1: ?: work-item (0, 0, 0): Assertion"));
}

TEST_F(IlExtensions, AKernelEnqueuesAnother) {
  const cl_queue_properties list[] = {
      CL_QUEUE_PROPERTIES,
      CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  const Queue on_device = create(clCreateCommandQueueWithProperties, context, device, list);
  EXPECT_EQ(
      answer(build_il(answering_module({.preamble = "OpCapability GenericPointer OpCapability DeviceEnqueue",
                                        .declarations = R"(
      %zero = OpConstant %int 0
      %three = OpConstant %int 3
      %eight = OpConstant %int 8
      %nothing = OpConstant %long 0
      %items = OpConstant %long 41
      %char = OpTypeInt 8 0
      %bytes = OpTypePointer Generic %char
      %holder = OpTypePointer Function %global_int
      %generic_holder = OpTypePointer Generic %global_int
      %sizes = OpTypeArray %long %three
      %range_type = OpTypeStruct %int %sizes %sizes %sizes
      %queue_type = OpTypeQueue
      %event = OpTypeDeviceEvent
      %events = OpTypePointer Generic %event
      %no_events = OpConstantNull %events
      %block_type = OpTypeFunction %void %bytes
      %block = OpFunction %void None %block_type
      %given = OpFunctionParameter %bytes
      %start = OpLabel
      %held = OpBitcast %generic_holder %given
      %target = OpLoad %global_int %held
      %old = OpAtomicIAdd %int %target %one %zero %one
      OpReturn
      OpFunctionEnd)",
                                        .body = R"(
      %capture = OpVariable %holder Function
      OpStore %capture %out
      %generic = OpPtrCastToGeneric %generic_holder %capture
      %captures = OpBitcast %bytes %generic
      %queue = OpGetDefaultQueue %queue_type
      %range = OpBuildNDRange %range_type %items %nothing %nothing
      %code = OpEnqueueKernel %int %queue %one %range %zero %no_events %no_events %block %captures %eight %eight
      %result = OpIAdd %int %code %one)"}))),
      42);
}

TEST_F(IlExtensions, APacketPassesThroughAPipe) {
  const Program program = build_il(assemble(R"(
      OpCapability Addresses
      OpCapability Kernel
      OpCapability GenericPointer
      OpCapability Pipes
      OpMemoryModel Physical64 OpenCL
      OpEntryPoint Kernel %move "move"
      %void = OpTypeVoid
      %int = OpTypeInt 32 0
      %zero = OpConstant %int 0
      %one = OpConstant %int 1
      %four = OpConstant %int 4
      %global = OpTypePointer CrossWorkgroup %int
      %generic = OpTypePointer Generic %int
      %inlet = OpTypePipe WriteOnly
      %outlet = OpTypePipe ReadOnly
      %reservation = OpTypeReserveId
      %type = OpTypeFunction %void %inlet %outlet %global %global
      %move = OpFunction %void None %type
      %in = OpFunctionParameter %inlet
      %out = OpFunctionParameter %outlet
      %from = OpFunctionParameter %global
      %to = OpFunctionParameter %global
      %entry = OpLabel
      %source = OpPtrCastToGeneric %generic %from
      %target = OpPtrCastToGeneric %generic %to
      %written = OpWritePipe %int %in %source %four %four
      %room = OpReserveReadPipePackets %reservation %out %one %four %four
      %read = OpReservedReadPipe %int %out %room %zero %target %four %four
      OpCommitReadPipe %out %room %four %four
      OpReturn
      OpFunctionEnd)"));
  const Buffer pipe = create(clCreatePipe, context, 0, 4, 1, nullptr);
  const Buffer to = upload<int>({0});
  run(make_kernel(program, "move"), {{1}}, pipe, pipe, upload<int>({42}), to);
  EXPECT_EQ(download<int>(to)[0], 42);
}

}  // namespace
}  // namespace tandem::test
