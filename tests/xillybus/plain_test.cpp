// Logic with no protocol: the shipped loopback on the first board, and the doubler on the second.
#include <algorithm>

#include "xillybus/fixture.hpp"

namespace tandem::test {
namespace {

class Plain : public BoardTest {};

TEST_F(Plain, TheManifestsKernelsAreBuiltIn) {
  EXPECT_EQ(info_text(clGetDeviceInfo, device, CL_DEVICE_NAME), "xillybus-simulated-plain");
  EXPECT_EQ(info_text(clGetDeviceInfo, device, CL_DEVICE_BUILT_IN_KERNELS), "loopback_u32;loopback_u8");
}

TEST_F(Plain, TheByteLoopbackCopiesItsRange) {
  const Bytes input = random_values<uint8_t>(5000, 1);
  Bytes expected(5000, 0);
  const Buffer out = upload(expected);
  run(builtin("loopback_u8"), {.global = {4001}, .offset = {3}}, upload(input), out);
  std::copy_n(input.begin() + 3, 4001, expected.begin() + 3);
  EXPECT_EQ(download<uint8_t>(out), expected);
}

TEST_F(Plain, MoreThanAllBuffersHoldPassesWithoutDeadlock) {
  const Words input = random_values(500'000, 1);
  const Buffer out = make_buffer(4 * input.size());
  run(builtin("loopback_u32"), {{input.size()}}, upload(input), out);
  EXPECT_TRUE(download<cl_uint>(out) == input);
}

TEST_F(Plain, TheDoublerDoublesLaunchAfterLaunch) {
  queue = make_queue(0, devices[1]);
  const Kernel kernel = builtin("double_u32", devices[1]);
  Words expected = random_values(1025, 1);
  const Buffer buffer = upload(expected);
  for (int round = 0; round < 10; ++round) {
    run(kernel, {{expected.size()}}, buffer, buffer);
    expected = doubled(expected);
  }
  EXPECT_EQ(download<cl_uint>(buffer), expected);
}

TEST_F(Plain, TheDoublerStandsForItsSource) {
  context = create(clCreateContext, nullptr, 1, &devices[1], nullptr, nullptr);
  queue = make_queue(0, devices[1]);
  const Kernel kernel = build_kernel(R"(
    kernel void poly(global uint* in, global uint* out) {
      out[get_global_id(0)] = in[get_global_id(0)] + in[get_global_id(0)];
    })");
  const Buffer out = make_buffer(4 * 100);
  run(kernel, {{100}}, upload(random_values(100, 1)), out);
  EXPECT_EQ(download<cl_uint>(out), doubled(random_values(100, 1)));
}

TEST_F(Plain, ARangePastTheBufferIsRefused) {
  const Kernel kernel = builtin("loopback_u32");
  const Buffer in = make_buffer(400);
  const Buffer out = make_buffer(396);
  set_arguments(kernel, in, out);
  EXPECT_EQ(launch_status(kernel, {{100}}), CL_INVALID_GLOBAL_WORK_SIZE);
}

}  // namespace
}  // namespace tandem::test
