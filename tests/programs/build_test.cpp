#include <pthread.h>

#include <thread>

#include "programs/program_test.hpp"

namespace tandem::test {
namespace {

using Build = ProgramTest;

TEST_F(Build, ASyntaxErrorGivesItsLine) {
  const Program program = from_source("kernel void k() {\n\n  int x = ;\n}");
  EXPECT_EQ(status_of(program), CL_BUILD_NONE);
  EXPECT_EQ(build_code(program), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(status_of(program), CL_BUILD_ERROR);
  EXPECT_TRUE(log_of(program).starts_with("<source>:3:11: error: expected expression")) << log_of(program);
  EXPECT_EQ(creation_error(clCreateKernel, program, "k"), CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT_EQ(binary_of(program), "");
}

TEST_F(Build, WhatCannotRunIsABuildError) {
  EXPECT_TRUE(contains(failure("int missing(int);\n" + answering("missing(1)")),
                       "<source>:2:46: error: undefined function 'missing'"));
  EXPECT_TRUE(contains(failure("extern constant int far;" + answering("far")), "undefined variable 'far'"));
  EXPECT_TRUE(contains(failure("int odd(int); int even(int n) { return n ? odd(n - 1) : 1; }"
                               "int odd(int n) { return n ? even(n - 1) : 0; }" +
                               answering("even(*out)")),
                       "recursive call to 'even'"));
  EXPECT_TRUE(contains(failure("kernel void k() { __asm__(\"nop\"); }"), "inline assembly"));
  EXPECT_TRUE(contains(failure("#include \"/dev/null\"\n"), "file not found"));
}

TEST_F(Build, NothingIsPrintedAndDebugPragmasDoNoHarm) {
  testing::internal::CaptureStderr();
  testing::internal::CaptureStdout();
  failure("#pragma clang __debug crash\n#pragma clang __debug llvm_fatal_error\n#warning hello\nnonsense");
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
}

TEST_F(Build, PiecesAreJoinedByTheirLengths) {
  const char* pieces[] = {"kernel void answer(IGNORED", "global int* out) ", "{ *out = 12; }"};
  const size_t lengths[] = {19, 0, 15};
  const Program program = create(clCreateProgramWithSource, context, 3, pieces, lengths);
  EXPECT_EQ(info_text(clGetProgramInfo, program, CL_PROGRAM_SOURCE),
            "kernel void answer(global int* out) { *out = 12; }");
  check(build_code(program));
  EXPECT_EQ(answer(program), 12);
}

TEST_F(Build, ARebuildWaitsForTheKernelsToGo) {
  const Program program = build(answering("N"), "-DN=1");
  {
    const Kernel kernel = make_kernel(program, "answer");
    EXPECT_EQ(build_code(program, "-DN=2"), CL_INVALID_OPERATION);
  }
  check(build_code(program, "-DN=3"));
  EXPECT_EQ(info_text(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS), "-DN=3");
  EXPECT_EQ(answer(program), 3);
}

TEST_F(Build, EachDeviceHasItsOwnBuild) {
  const Program program = from_source(answering("N"));
  check(clBuildProgram(program, 1, &devices.at(1), "-DN=5", nullptr, nullptr));
  EXPECT_EQ(status_of(program, devices[0]), CL_BUILD_NONE);
  EXPECT_EQ(status_of(program, devices[1]), CL_BUILD_SUCCESS);
  check(clBuildProgram(program, 1, &devices[0], "-DN=4", nullptr, nullptr));
  EXPECT_EQ(answer(program), 4);
  EXPECT_EQ(answer(program, make_queue(0, devices[1])), 5);
}

TEST_F(Build, TheCallbackHearsOfSuccessAndFailure) {
  struct Heard {
    cl_device_id device;
    std::vector<cl_build_status> statuses;
  } heard{device, {}};
  const auto notify = [](cl_program program, void* data) {
    auto& to = *static_cast<Heard*>(data);
    to.statuses.push_back(
        info<cl_build_status>(clGetProgramBuildInfo, program, to.device, CL_PROGRAM_BUILD_STATUS));
  };
  const Program program = from_source(answering("N"));
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", notify, &heard), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "-DN=1", notify, &heard), CL_SUCCESS);
  EXPECT_EQ(heard.statuses, (std::vector<cl_build_status>{CL_BUILD_ERROR, CL_BUILD_SUCCESS}));
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, &heard), CL_INVALID_VALUE);
}

TEST_F(Build, KernelsAreDescribed) {
  const Program program = build(R"(
    typedef struct { char c; float4 v; } record;
    kernel void first() {}
    kernel __attribute__((vec_type_hint(uint4))) __attribute__((reqd_work_group_size(4, 2, 1)))
    void second(global const float* restrict in, record r) { local int cells[10]; cells[0] = r.c; })",
                                "-cl-kernel-arg-info");
  EXPECT_EQ(info_text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "first;second");
  const Kernel kernel = make_kernel(program, "second");
  EXPECT_EQ(info_text(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES),
            "vec_type_hint(uint4) reqd_work_group_size(4,2,1)");
  EXPECT_EQ(info_text(clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_TYPE_NAME), "record");
  EXPECT_EQ(info<cl_bitfield>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
            CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
  EXPECT_EQ(info<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE), 40);
  const char record[32] = {};
  EXPECT_EQ(clSetKernelArg(kernel, 1, 20, record), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(kernel, 1, 32, record), CL_SUCCESS);
}

TEST_F(Build, OptionsThatLeaveOutArgumentInfoWithholdIt) {
  const Program program = build(answering("1"), "-w");
  EXPECT_EQ(clGetKernelArgInfo(make_kernel(program, "answer"), 0, CL_KERNEL_ARG_NAME, 0, nullptr, nullptr),
            CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  check(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  EXPECT_EQ(info_text(clGetKernelArgInfo, make_kernel(program, "answer"), 0, CL_KERNEL_ARG_NAME), "out");
}

TEST_F(Build, ThreadsBuildAtOnce) {
  std::vector<Program> programs(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(programs.size());
    for (int index = 0; index < 4; ++index) {
      // The time keeps the result out of the cache.
      threads.emplace_back(
          [&, index] { programs[index] = build(answering("sizeof(__TIME__) + " + std::to_string(index))); });
    }
  }
  for (int index = 0; index < 4; ++index) EXPECT_EQ(answer(programs[index]), 9 + index);
}

TEST_F(Build, ADeepExpressionNeedsNoneOfTheCallersStack) {
  std::string sum = "sizeof(__TIME__)";
  for (int term = 0; term < 3000; ++term) sum += "+*out";
  const Program program = from_source(answering(sum));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 << 10);
  pthread_t thread;
  const auto work = [](void* handle) -> void* {
    build_code(static_cast<cl_program>(handle));
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, work, program.get()), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_EQ(status_of(program), CL_BUILD_SUCCESS);
}

TEST_F(Build, TheBuiltInKernelDoubles) {
  const Program program =
      create(clCreateProgramWithBuiltInKernels, context, devices.size(), devices.data(), "double_u32");
  const Buffer in = upload<cl_uint>({1, 21, 0x80000001});
  const Buffer out = make_buffer(12);
  run(make_kernel(program, "double_u32"), {{3}}, in, out);
  EXPECT_EQ(download<cl_uint>(out), (std::vector<cl_uint>{2, 42, 2}));
  EXPECT_EQ(creation_error(clCreateProgramWithBuiltInKernels, context, 1, &device, "double_u32;triple"),
            CL_INVALID_VALUE);
}

}  // namespace
}  // namespace tandem::test
