#include <pthread.h>

#include <cfenv>
#include <functional>
#include <limits>

#include "runtime/helpers.hpp"

namespace tandem::test {
namespace {

using LaunchTest = OpenClTest;

size_t product(const std::vector<size_t>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), size_t{1}, std::multiplies());
}

// Repeated, since later launches run inline or with other strips than the first.
TEST_F(LaunchTest, EveryItemRunsOnceWhateverTheRange) {
  constexpr int repeats = 8;
  const Program program = build(R"(
      kernel void by_id(global int* x) { x[get_global_linear_id()] += 1; }
      size_t id(uint d) { return get_group_id(d) * get_enqueued_local_size(d) + get_local_id(d); }
      kernel void by_group(global int* x) {
        x[(id(2) * get_global_size(1) + id(1)) * get_global_size(0) + id(0)] += 1;
      })",
                                "-cl-std=CL3.0");
  const Range ranges[] = {{{1}},
                          {{3}},
                          {{1009}},
                          {{100'003}},
                          {{1000}, {7}, {5}},
                          {{1, 500}},
                          {{1100, 67}},
                          {{70, 33}, {16, 4}, {1, 2}},
                          {{5, 1, 900}},
                          {{33, 17, 9}, {4, 4, 4}, {9, 8, 7}}};
  for (const char* name : {"by_id", "by_group"}) {
    const Kernel kernel = make_kernel(program, name);
    for (const Range& range : ranges) {
      std::vector<int> expected(product(range.global) + 64);
      const Buffer counts = upload(expected);
      for (int i = 0; i < repeats; ++i) run(kernel, range, counts);
      std::fill_n(expected.begin(), product(range.global), repeats);
      EXPECT_TRUE(download<int>(counts) == expected) << name << ' ' << testing::PrintToString(range.global);
    }
  }
}

TEST_F(LaunchTest, AChosenGroupSizeDividesTheRangeInOpenCl12) {
  const Kernel kernel = build_kernel(R"(
      kernel void k(global int* out) { out[get_global_id(0)] = get_local_size(0) * get_num_groups(0); })");
  for (const int size : {1009, 4800}) {
    const Buffer out = make_buffer(size * sizeof(int));
    run(kernel, {{static_cast<size_t>(size)}}, out);
    EXPECT_TRUE(download<int>(out) == std::vector<int>(size, size));
  }
}

TEST_F(LaunchTest, LocalMemoryIsPrivateToEachGroupAndArgument) {
  const Kernel kernel = build_kernel(R"(
      kernel void k(global int* x, local char* a, local int* b) {
        local int own[32];
        const int i = get_local_id(0), value = x[get_global_id(0)];
        a[i] = 1, b[i] = value, own[i] = 2 * value;
        barrier(CLK_LOCAL_MEM_FENCE);
        x[get_global_id(0)] = a[i ^ 1] + b[i ^ 1] + own[i ^ 1];
      })");
  constexpr int size = 1 << 16;
  const Buffer x = upload(ascending(size));
  run(kernel, {{size}, {32}}, x, Local{33}, Local{128});
  std::vector<int> expected(size);
  for (int i = 0; i < size; ++i) expected[i] = 1 + 3 * (i ^ 1);
  EXPECT_TRUE(download<int>(x) == expected);
}

TEST_F(LaunchTest, ArgumentsThatAliasThroughOtherHandlesAreSeenToAlias) {
  const Kernel kernel = build_kernel(R"(
      kernel void k(global int* a, global int* b) { a[32] = 1; b[0] = 2; a[33] = a[32]; })");
  std::vector<int> host(64);
  const Buffer whole = make_buffer(256, CL_MEM_USE_HOST_PTR, host.data());
  const auto stored_with = [&](const Buffer& b) {
    run(kernel, {{1}}, whole, b);
    return download<int>(whole)[33];
  };
  EXPECT_EQ(stored_with(make_buffer(4)), 1);
  EXPECT_EQ(stored_with(sub_buffer(whole, 128, 4)), 2);
  EXPECT_EQ(stored_with(make_buffer(4, CL_MEM_USE_HOST_PTR, &host[32])), 2);
}

TEST_F(LaunchTest, IdsMayPass32Bits) {
  if (sizeof(size_t) < 8) GTEST_SKIP();
  const Kernel kernel = build_kernel(
      "kernel void k(global ulong* out) { out[get_global_id(0) - get_global_offset(0)] = get_global_id(0); "
      "}");
  const Buffer out = make_buffer(96 * sizeof(cl_ulong));
  for (const cl_ulong first : {0ULL, (1ULL << 31) - 21, (1ULL << 32) - 21}) {
    run(kernel, {.global = {96}, .offset = {static_cast<size_t>(first)}}, out);
    EXPECT_EQ(download<cl_ulong>(out), ascending(96, first));
  }
}

TEST_F(LaunchTest, TheCallersFloatingPointModeNeitherReachesKernelsNorChanges) {
  const char* source = "kernel void k(global float* x) { x[2] = x[0] + x[1]; x[4] = x[3] * x[0]; }";
  const float denormal = std::numeric_limits<float>::min() / 4;
  const Buffer x = upload(std::vector{1.0F, 1e-10F, 0.0F, denormal, 0.0F});
  const Kernel kernel = build_kernel(source);
  const Kernel flushing = build_kernel(source, "-cl-denorms-are-zero");
  run(kernel, {{1}}, x);

  std::fesetround(FE_UPWARD);
  for (int i = 0; i < 5; ++i) {
    run(flushing, {{1}}, x);
    run(kernel, {{1}}, x);
  }
  const volatile float tiny = denormal;
  const volatile float rounded_up = 1.0F + tiny;
  std::fesetround(FE_TONEAREST);
  EXPECT_GT(rounded_up, 1.0F);
  EXPECT_EQ(download<float>(x)[2], 1.0F);
  if (info<cl_device_fp_config>(clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) {
    EXPECT_EQ(download<float>(x)[4], denormal);
  }
}

TEST_F(LaunchTest, ALargePrivateArrayRunsFromAThreadWithASmallStack) {
  const Kernel kernel = build_kernel(R"(
      kernel void k(global int* x) {
        int table[100000];
        for (int i = 0; i < 100000; ++i) table[i] = i + x[get_global_id(0)];
        x[get_global_id(0)] = table[99990 + x[get_global_id(0)]];
      })");
  const Buffer x = upload(ascending(3));
  std::function<void()> body = [&] { run(kernel, {{3}}, x); };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{128} << 10);
  pthread_t thread;
  const auto call = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, call, &body), 0);
  pthread_join(thread, nullptr);
  EXPECT_EQ(download<int>(x), (std::vector{99990, 99992, 99994}));
}

}  // namespace
}  // namespace tandem::test
