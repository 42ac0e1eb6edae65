// C++ for OpenCL, and the builtins of extensions that Clang does not declare.
#include <numeric>

#include "programs/program_test.hpp"

namespace tandem::test {
namespace {

using Dialects = ProgramTest;

TEST_F(Dialects, CxxHasTemplatesLambdasAndConstructors) {
  const std::string source = R"(
    template <class T> struct Counter {
      T value;
      Counter(T first) : value(first * get_work_dim()) {}
      ~Counter() { value = 0; }
      T next() { return ++value; }
    };
    Counter<int> counter(40);
    kernel void answer(global int* out) { *out = [&] { return counter.next() + 1; }(); })";
  for (const char* language : {"CLC++", "CLC++1.0", "CLC++2021"}) {
    const Program program = build(source, std::string("-cl-std=") + language);
    EXPECT_EQ(answer(program), 42);
    EXPECT_EQ(answer(program), 43);
    EXPECT_EQ(info_text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "answer");
    const Program again = from_binary(binary_of(program));
    check(build_code(again));
    EXPECT_EQ(answer(again), 42);
  }
  EXPECT_TRUE(contains(failure("struct S { virtual void f(); };", "-cl-std=CLC++2021"), "virtual"));
}

TEST_F(Dialects, SubGroupsMayBeEnabledInTheDefaultLanguage) {
  const std::string pragmas =
      "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n"
      "#pragma OPENCL EXTENSION cl_intel_subgroups_char : enable\n";
  EXPECT_EQ(answer(build(pragmas + answering("sub_group_reduce_add(get_max_sub_group_size())"), "-Werror")),
            16);
  EXPECT_TRUE(contains(failure(pragmas + "#pragma OPENCL EXTENSION cl_unheard_of : enable\n", "-Werror"),
                       "cl_unheard_of"));
}

class GroupBuiltins : public ProgramTest {
 protected:
  // Each of 32 work-items must find the conditions true. They have `id`, `lane`, and `x` with x[i] == i.
  void expect(const std::string& statements, const std::vector<std::string>& conditions) {
    std::string source =
        "kernel void k(global uint* x, global int* wrong) { uint id = get_local_id(0), "
        "lane = get_sub_group_local_id();" +
        statements;
    for (size_t i = 0; i < conditions.size(); ++i)
      source += "if (!(" + conditions[i] + ")) wrong[" + std::to_string(i) + "] = 1;\n";
    std::vector<int> x(256);
    std::iota(x.begin(), x.end(), 0);
    const Buffer wrong = upload(std::vector<int>(conditions.size()));
    run(build_kernel(source + "}", "-cl-std=CL3.0"), {{32}, {32}}, upload(x), wrong);
    const std::vector<int> found = download<int>(wrong);
    for (size_t i = 0; i < conditions.size(); ++i) EXPECT_FALSE(found[i]) << conditions[i];
  }
};

TEST_F(GroupBuiltins, IntelsShuffles) {
  expect("", {"intel_sub_group_shuffle(id, 3) == id - lane + 3",
              "intel_sub_group_shuffle_xor((float4)id, 5).w == (id ^ 5)",
              "intel_sub_group_shuffle_down(lane, lane + 16, 3) == lane + 3",
              "intel_sub_group_shuffle_up((long)lane - 16, (long)lane, 3) == (long)lane - 3",
              "intel_sub_group_broadcast((short)id, 1) == id - lane + 1",
              "intel_sub_group_reduce_add((uchar)lane) == 120",
              "intel_sub_group_scan_exclusive_add((ushort)1) == lane"});
}

TEST_F(GroupBuiltins, IntelsBlocks) {
  expect(
      "local ushort room[64]; global uint* own = x + 128 + get_sub_group_id() * 32;"
      "intel_sub_group_block_write2(own, (uint2)(lane, 99));"
      "intel_sub_group_block_write_us2(room + get_sub_group_id() * 32, (ushort2)(7, id));"
      "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
      {"all(intel_sub_group_block_read4(x + 4) == lane + (uint4)(4, 20, 36, 52))",
       "intel_sub_group_block_read_uc((global uchar*)x) == (lane % 4 ? 0 : lane / 4)",
       "intel_sub_group_block_read_ul2((global ulong*)x).y >> 32 == 33 + 2 * lane",
       "own[lane] == lane && own[16 + lane] == 99", "room[48 + lane] == 16 + lane"});
}

TEST_F(GroupBuiltins, UniformArithmetic) {
  expect(
      "\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#ifndef "
      "cl_khr_work_group_uniform_arithmetic\n#error\n#endif\n",
      {"work_group_reduce_mul(id % 8 ? 1.0f : 2.0f) == 16", "work_group_scan_exclusive_mul(2ul) == 1ul << id",
       "work_group_scan_exclusive_add((float)id) == id * (id - 1) / 2",
       "work_group_scan_inclusive_add((half)id) == id * (id + 1) / 2",
       "work_group_reduce_or(1u << id) == ~0u", "work_group_scan_inclusive_xor(1) == (id + 1) % 2",
       "work_group_scan_exclusive_and(~(1u << id)) == ~0u << id", "!work_group_reduce_logical_and(id)",
       "!!work_group_scan_inclusive_logical_or(id == 9) == (id >= 9)",
       "work_group_reduce_logical_xor(id < 3 ? id + 1 : 0)"});
}

TEST_F(GroupBuiltins, Bfloat16) {
  expect("", {"intel_convert_bfloat16_as_ushort(as_float(0x3F818000 + x[0])) == 0x3F82",
              "intel_convert_bfloat162_as_ushort2((float2)as_float(0x3F808000 + x[0])).y == 0x3F80",
              "isnan(intel_convert_as_bfloat16_float(intel_convert_bfloat16_as_ushort(as_float(0x7F800001 + "
              "x[0]))))"});
}

}  // namespace
}  // namespace tandem::test
