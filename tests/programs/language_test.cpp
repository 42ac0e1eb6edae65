// What the front end and the legalising passes decide about a kernel's meaning.
#include <climits>

#include "programs/program_test.hpp"

namespace tandem::test {
namespace {

using Language = ProgramTest;

TEST_F(Language, DivisionNeverTraps) {
  const Kernel kernel = build_kernel(R"(
    kernel void divide(global int* a, global int* b) {
      size_t i = get_global_id(0);
      int quotient = a[i] / b[i];
      b[i] = a[i] % b[i];
      a[i] = quotient;
    })");
  const Buffer a = upload<int>({7, -7, 7, 7, INT_MIN, 7});
  const Buffer b = upload<int>({2, 2, -1, 1, -1, 0});
  run(kernel, {{6}}, a, b);
  std::vector<int> quotients = download<int>(a);
  std::vector<int> remainders = download<int>(b);
  quotients.resize(4);
  remainders.resize(4);
  EXPECT_EQ(quotients, (std::vector{3, -3, -7, 7}));
  EXPECT_EQ(remainders, (std::vector{1, -1, 0, 0}));
}

TEST_F(Language, TheCLibrarysNamesMeanNothing) {
  const Program program = build(R"(
    int strlen(constant char* text) { return 40; }
    float fmodf(float a, float b) { return a + b; }
    constant int memcpy[] = {100, 200};
    kernel void exit(global int* out) { *out = strlen("ab") + fmodf(5, 3) + memcpy[get_global_size(0)]; }
    kernel void answer(global int* out) { exit(out); })");
  EXPECT_EQ(answer(program), 248);
}

TEST_F(Language, InlineNeverLosesAFunction) {
  EXPECT_EQ(answer(build("inline __attribute__((noinline)) int three(void) { return 3; } inline " +
                         answering("three()"))),
            3);
}

TEST_F(Language, AnArrayOfEventsMayStartAsZeros) {
  const std::string source = R"(
    kernel void answer(global int* out) {
      local int copy;
      event_t none = 0, events[2] = EVENTS;
      events[1] = async_work_group_copy(&copy, out, 1, events[0]);
      wait_group_events(1, &events[1]);
      *out = -copy;
    })";
  EXPECT_EQ(answer(build(source, "-DEVENTS={0}")), 999);
  EXPECT_TRUE(contains(failure(source, "-DEVENTS={0,none}"),
                       "<source>:4:37: error: this initializer is not supported"));
}

TEST_F(Language, MemoryMayBeReadThroughAnotherType) {
  EXPECT_EQ(answer(build(R"(
    int pun(global int* i, global float* f) { *i = 1; *f = 2.0f; return *i; }
    kernel void answer(global int* out) { *out = pun(out, (global float*)out); })")),
            0x40000000);
}

TEST_F(Language, RestrictDoesNotHideOtherWorkItems) {
  const Kernel kernel = build_kernel(R"(
    kernel void pass_on(local int* restrict cells, global int* restrict out) {
      size_t i = get_local_id(0);
      cells[i] = -1;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (i == 0) for (int other = 0; other < 4; ++other) cells[other] = 10 + other;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = cells[i];
    })");
  const Buffer out = make_buffer(16);
  run(kernel, {{4}, {4}}, Local{16}, out);
  EXPECT_EQ(download<int>(out), (std::vector{10, 11, 12, 13}));
}

TEST_F(Language, ProgramScopeVariablesBelongToOneProgramOnOneDevice) {
  const std::string source = R"(
    typedef struct { char tag; int4 counts; } record;
    global record records[2] = {{1, (int4)(0)}, {2, (int4)(10, 20, 30, 40)}};
    global int4* global current = &records[1].counts;
    global char untouched[1 << 20];
    kernel void bump() { static global int step = 1; current->z += step++; }
  )" + answering("records[1].counts.z + untouched[12345]");
  const Program program = build(source, "-cl-std=CL3.0");
  const Kernel bump = make_kernel(program, "bump");
  run(bump, {{1}});
  run(bump, {{1}});
  EXPECT_EQ(answer(program), 33);
  EXPECT_EQ(answer(program, make_queue(0, devices.at(1))), 30);
  EXPECT_EQ(answer(build(source, "-cl-std=CL3.0")), 30);
  EXPECT_EQ(info<size_t>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE),
            64 + sizeof(void*) + (1 << 20) + 4);
}

TEST_F(Language, AConstantHasOneAddressWhenAVariablePointsToIt) {
  const std::string source = "constant int table[] = {1, 2}; constant int* global last = &table[1];";
  EXPECT_EQ(answer(build(source + answering("(last - table) * 10 + *last"), "-cl-std=CL3.0")), 12);
}

TEST_F(Language, PrintfReachesStandardOutputBeforeTheLaunchEnds) {
  const Program program = build(answering(R"(
    printf("%s %v3hhd %.1v2hlf %lx\n", "text", (char3)(-1, 2, 3), (float2)(0.5f, 2), 1UL << 40) * 10 + printf("%d"))"));
  testing::internal::CaptureStdout();
  const int status = answer(program);
  const ssize_t written = write(STDOUT_FILENO, "after", 5);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "text -1,2,3 0.5,2.0 10000000000\nafter");
  EXPECT_EQ(written, 5);
  EXPECT_EQ(status, -1);
}

TEST_F(Language, EveryGroupSizeIsRightBeyondTheLimitOnVariants) {
  const Kernel kernel =
      build_kernel("kernel void ids(global int* out) { out[get_global_id(0)] = get_local_id(0); }");
  for (const size_t size : {1, 2, 3, 4, 5, 6, 2, 7}) {
    const Buffer out = make_buffer(2 * size * sizeof(int));
    run(kernel, {{2 * size}, {size}}, out);
    std::vector<int> expected(2 * size);
    for (size_t index = 0; index < expected.size(); ++index) expected[index] = index % size;
    EXPECT_EQ(download<int>(out), expected);
  }
}

}  // namespace
}  // namespace tandem::test
