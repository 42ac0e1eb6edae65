// Kernels that only a real GPU can run.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "cuda/cuda_test.hpp"

namespace tandem::test {
namespace {

using testing::Each;

TEST_F(CudaTest, PrintfCopiesItsStringsAndKeepsItsPlaceInTheQueue) {
  const Kernel kernel = build_kernel(R"(kernel void k(global int* x) {
    printf("%d%% %s %5.1f %v2hd %s|", *x, *x > 1 ? "many" : "one", 2.5f, (short2)(3, -4), "%s");
    ++*x;
  })");
  const Buffer x = upload(std::vector{1});
  set_arguments(kernel, x);
  testing::internal::CaptureStdout();
  launch(kernel, 1);
  launch(kernel, 1);
  check(clFinish(queue));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1% one   2.5 3,-4 %s|2% many   2.5 3,-4 %s|");
}

TEST_F(CudaTest, PrintfFailsOnceItsBufferIsFull) {
  const Kernel kernel =
      build_kernel(R"(kernel void k(global int* failed) { if (printf("x")) atomic_inc(failed); })");
  const Buffer failed = make_buffer(sizeof(int));
  testing::internal::CaptureStdout();
  run(kernel, {{200'000}}, failed);
  const size_t printed = testing::internal::GetCapturedStdout().size();
  EXPECT_GT(printed, 100'000);
  EXPECT_EQ(download<int>(failed)[0], 200'000 - printed);
}

TEST_F(CudaTest, KernelsShareTheProgramsVariables) {
  const Program program = build(R"(
    global int counts[2] = {10, 20};
    global int* global chosen = &counts[1];
    kernel void add(int amount) { *chosen += amount; }
    kernel void get(global int* out) { *out = counts[1]; })",
                                "-cl-std=CL3.0");
  const Buffer out = make_buffer(sizeof(int));
  run(make_kernel(program, "add"), {{1}}, 3);
  run(make_kernel(program, "get"), {{1}}, out);
  EXPECT_EQ(download<int>(out)[0], 23);
}

TEST_F(CudaTest, VariablesKeepLargeAlignments) {
  const Program program = build(R"(
    constant int table[100] __attribute__((aligned(4096))) = {1, 2, [99] = 3};
    global int count __attribute__((aligned(8192))) = 10;
    kernel void add() { ++count; }
    kernel void get(global int* out, int last) {
      out[0] = ((size_t)table >> last / 100) % 4096 + ((size_t)&count >> last / 100) % 8192;
      out[1] = table[last] + count;
    })",
                                "-cl-std=CL3.0");
  const Buffer out = make_buffer(2 * sizeof(int));
  run(make_kernel(program, "add"), {{1}});
  run(make_kernel(program, "get"), {{1}}, out, 99);
  EXPECT_EQ(download<int>(out), (std::vector{0, 14}));
}

TEST_F(CudaTest, GenericPointersKnowTheirMemory) {
  const Kernel kernel = build_kernel(R"(
    __attribute__((noinline)) int kind(int* p) {
      return !!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p);
    }
    kernel void k(global int* out) {
      local int shared[1];
      int own[1] = {0};
      int* pointers[] = {out, shared, own, (local int*)0};
      out[get_global_id(0)] = pointers[get_global_id(0)] ? kind(pointers[get_global_id(0)]) : -1;
    })",
                                     "-cl-std=CL3.0");
  const Buffer out = make_buffer(4 * sizeof(int));
  run(kernel, {{4}}, out);
  EXPECT_EQ(download<int>(out), (std::vector{1, 2, 4, -1}));
}

// The two ways into the branch meet before the sum, though they are not the only ways to the kernel's end.
TEST_F(CudaTest, ACollectiveSeesAllThatReachIt) {
  const Kernel kernel = build_kernel(R"(kernel void k(global float* out, global volatile int* slow) {
    uint lane = get_sub_group_local_id();
    if (lane % 4 == 0 || (slow[lane] == 0 && lane % 4 == 1))
      out[get_global_id(0)] = sub_group_non_uniform_reduce_add(1.0f);
  })");
  const Buffer out = make_buffer(40 * sizeof(float));
  run(kernel, {{40}, {40}}, out, make_buffer(32 * sizeof(int)));
  const std::vector<float> sums = download<float>(out);
  for (size_t i = 0; i < sums.size(); ++i) EXPECT_EQ(sums[i], i % 4 > 1 ? 0 : i < 32 ? 16 : 4) << i;
}

// Each last group is smaller, and the functions of different sizes follow each other in a loop.
TEST_F(CudaTest, GroupFunctionsSuitEverySizeOfGroupAndSubGroup) {
  for (const int lanes : {1, 8, 32}) {
    const Kernel kernel = build_kernel(R"(
      __attribute__((intel_reqd_sub_group_size(LANES)))
      kernel void k(global int4* out, global const int* in, global const int* rounds) {
        const int x = in[get_global_id(0)];
        for (int i = 0; i < *rounds; ++i) {
          out[get_global_id(0)] = (int4)(work_group_reduce_add(x), work_group_scan_inclusive_add((double)x),
                                         work_group_scan_exclusive_max((long)x), work_group_reduce_min((float)x));
        }
      })",
                                       ("-cl-std=CL3.0 -DLANES=" + std::to_string(lanes)).c_str());
    for (const size_t size : {1, 5, 33, 256, 1000, 1024}) {
      std::vector<int> in(2 * size + size / 3);
      for (size_t i = 0; i < in.size(); ++i) in[i] = static_cast<int>(i * 7919 % 1009 + i) - 500;
      std::vector<int> expected;
      for (size_t i = 0; i < in.size(); ++i) {
        const int* first = &in[i / size * size];
        const int* own = &in[i];
        const int* end = in.data() + std::min(in.size(), (i / size + 1) * size);
        expected.insert(expected.end(),
                        {std::accumulate(first, end, 0), std::accumulate(first, own + 1, 0),
                         own == first ? 0 : *std::max_element(first, own), *std::min_element(first, end)});
      }
      const Buffer out = make_buffer(expected.size() * sizeof(int));
      run(kernel, {{in.size()}, {size}}, out, upload(in), upload(std::vector{3}));
      EXPECT_EQ(download<int>(out), expected) << size << " work-items in sub-groups of " << lanes;
    }
  }
}

TEST_F(CudaTest, AllOfAGroupGetTheSameRoundedSum) {
  const Kernel kernel = build_kernel(R"(kernel void k(global float* sums) {
    sums[get_local_linear_id()] = work_group_reduce_add(1.0f / (1 + get_local_linear_id()));
  })",
                                     "-cl-std=CL3.0");
  const Buffer out = make_buffer(999 * sizeof(float));
  run(kernel, {{37, 9, 3}, {37, 9, 3}}, out);
  const std::vector<float> sums = download<float>(out);
  EXPECT_NEAR(sums[0], 7.48447, 1e-4);
  EXPECT_THAT(sums, Each(sums[0]));
}

TEST_F(CudaTest, AWarpPassesValuesOnWithoutBarriers) {
  const Kernel kernel = build_kernel(R"(kernel void k(global int* x, local int* sums) {
    uint i = get_local_id(0);
    sums[i] = x[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < 32) for (uint step = 32; step > 0; step /= 2) sums[i] += sums[i + step];
    if (i == 0) *x = sums[0];
  })");
  const Buffer x = upload(ascending(64));
  run(kernel, {{64}, {64}}, x, Local{64 * sizeof(int)});
  EXPECT_EQ(download<int>(x)[0], 63 * 32);
}

TEST_F(CudaTest, ALockInLocalMemoryGuardsGlobalMemory) {
  const Kernel kernel = build_kernel(R"(kernel void k(global int* counts) {
    local int lock;
    if (get_local_id(0) == 0) lock = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (atomic_xchg(&lock, 1)) {}
    ++counts[get_group_id(0)];
    atomic_xchg(&lock, 0);
  })");
  const Buffer counts = make_buffer(300 * sizeof(int));
  run(kernel, {{size_t{300} * 256}, {256}}, counts);
  EXPECT_THAT(download<int>(counts), Each(256));
}

TEST_F(CudaTest, RelaxedMathKeepsItsBounds) {
  const Kernel kernel = build_kernel(
      "kernel void k(global float4* x) { x[1] = log(*x); x[2] = log2(*x); x[3] = exp(*x); x[4] = 7 / *x; }",
      "-cl-fast-relaxed-math");
  std::vector values{0x1p-60F, 0.3F, 2.5F, 10.0F};
  values.resize(20);
  const Buffer x = upload(values);
  run(kernel, {{1}}, x);
  const std::vector<float> results = download<float>(x);
  for (size_t i = 0; i < 4; ++i) {
    EXPECT_FLOAT_EQ(results[4 + i], std::log(values[i]));
    EXPECT_FLOAT_EQ(results[8 + i], std::log2(values[i]));
    EXPECT_NEAR(results[12 + i] / std::exp(values[i]), 1, (3 + 2 * values[i]) * 0x1p-23);
    EXPECT_FLOAT_EQ(results[16 + i], 7 / values[i]);
  }
}

TEST_F(CudaTest, ExpAndLogHoldAtTheEndsOfTheirRanges) {
  const Kernel kernel = build_kernel(
      "kernel void k(global float2* x) { x += get_global_id(0); *x = (float2)(exp(x->x), log(x->y)); }");
  const std::vector<float> values{88.72F,    0x1p-149F, 88.73F, 0x1p-126F, -87.5F, 0x1.fffffep127F,
                                  -103,      0,         -1e30F, -1e-40F,   1e30F,  INFINITY,
                                  -INFINITY, 1,         NAN,    NAN};
  const Buffer x = upload(values);
  run(kernel, {{values.size() / 2}}, x);
  const std::vector<float> results = download<float>(x);
  for (size_t i = 0; i < values.size(); ++i)
    EXPECT_THAT(results[i], testing::NanSensitiveFloatEq(i % 2 ? std::log(values[i]) : std::exp(values[i])))
        << i;
}

TEST_F(CudaTest, MarkersTimeTheCommandsBetweenThem) {
  const Kernel kernel =
      build_kernel("kernel void k(global uint* x) { for (int i = 0; i < 3000000; ++i) *x = *x * *x + i; }");
  const Buffer x = make_buffer(sizeof(cl_uint));
  run(kernel, {{1}}, x);
  const Queue profiled = make_queue(CL_QUEUE_PROFILING_ENABLE);
  const size_t items = 1;
  Event before;
  Event after;
  check(clEnqueueMarkerWithWaitList(profiled, 0, nullptr, before.address()));
  for (int i = 0; i < 4; ++i)
    check(clEnqueueNDRangeKernel(profiled, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
  check(clEnqueueMarkerWithWaitList(profiled, 0, nullptr, after.address()));
  check(clFinish(profiled));
  const auto end_of = [](cl_event event) {
    return info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
  };
  // No GPU takes under a nanosecond for a round.
  EXPECT_GT(end_of(after) - end_of(before), 4 * 3'000'000);
}

TEST_F(CudaTest, AllLocalMemoryCanBeUsed) {
  const Kernel kernel =
      build_kernel(R"(kernel void k(global int* out, local char* first, local char* second, uint size) {
    first[size - 1 - get_local_id(0)] = 1;
    second[get_local_id(0)] = 2;
    *out = work_group_reduce_add(first[size - 1 - get_local_id(0)] + second[get_local_id(0)]);
  })",
                   "-cl-std=CL3.0");
  const cl_uint size = info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE) - 1025;
  const Buffer out = make_buffer(sizeof(int));
  run(kernel, {{1024}, {1024}}, out, Local{size}, Local{1025}, size);
  EXPECT_THAT(download<int>(out), Each(3072));
}

// Large enough for blocks to keep tallies, with a ragged edge, and with bins beyond the tallies' reach.
TEST_F(CudaTest, AHistogramCountsEveryWorkItem) {
  const Kernel kernel = build_kernel(R"(kernel void k(global uint* bins, uint mask) {
    uint x = get_global_id(0), y = get_global_id(1);
    atomic_add(&bins[(x * 7 + y) & mask], x % 3 - y);
  })");
  constexpr uint32_t width = 3'000'001;
  constexpr uint32_t height = 3;
  for (const uint32_t mask : {0U, 15U, 8191U}) {
    std::vector<uint32_t> expected(mask + 1, 5);
    const Buffer bins = upload(expected);
    for (uint32_t i = 0; i < width * height; ++i)
      expected[(i % width * 7 + i / width) & mask] += i % width % 3 - i / width;
    run(kernel, {{width, height}}, bins, mask);
    EXPECT_EQ(download<uint32_t>(bins), expected);
  }
}

TEST_F(CudaTest, AtomicAdditionKeepsDenormals) {
  const Kernel kernel = build_kernel(R"(kernel void k(global atomic_float* sums, global const float* terms) {
    size_t i = get_global_id(0);
    atomic_fetch_add_explicit(sums + i, terms[i], memory_order_relaxed, memory_scope_device);
  })",
                                     "-cl-std=CL3.0");
  const Buffer sums = upload(std::vector{0x1p-149F, 0x1p-140F, -0.0F, 0x1p-149F});
  run(kernel, {{4, 64}}, sums, upload(std::vector{0x1p-149F, 0.0F, 0.0F, 1.0F}));
  EXPECT_EQ(download<uint32_t>(sums), (std::vector<uint32_t>{65, 512, 0, std::bit_cast<uint32_t>(64.0F)}));
}

TEST_F(CudaTest, TooMuchPrivateMemoryIsRefused) {
  const Kernel kernel = build_kernel(R"(kernel void k(global int* x) {
    int numbers[150000];
    for (int i = 0; i < 150000; ++i) numbers[i] = i;
    *x = numbers[*x];
  })");
  const Buffer x = make_buffer(sizeof(int));
  set_arguments(kernel, x);
  const size_t one = 1;
  EXPECT_EQ(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, nullptr, 0, nullptr, nullptr),
            CL_OUT_OF_RESOURCES);
}

}  // namespace
}  // namespace tandem::test
