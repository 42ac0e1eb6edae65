// Programs from source on the default bitstream.
#include "xillybus/fixture.hpp"

namespace tandem::test {
namespace {

class Source : public BoardTest {
 protected:
  std::string failure_log(const std::string& source) {
    try {
      build(source);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "it built";
  }
};

TEST_F(Source, AKernelMatchesByWhatItComputes) {
  const Kernel kernel = build_kernel(R"(
    kernel void poly(global uint* in, global uint* out) {
      int i = get_global_id(0);
      out[i] = in[i] + in[i];
    })");
  Words host = random_values(1000, 1);
  const Buffer in = make_buffer(4 * 1000, CL_MEM_USE_HOST_PTR, host.data());
  const Buffer out = make_buffer(4 * 1000);
  run(kernel, {{1000}}, in, out);
  EXPECT_EQ(download<cl_uint>(out), doubled(host));

  // `in` is not const, yet the logic only reads it. A mark in the host's copy shows that it is not fetched.
  host[0] = 42;
  void* mapped = create(clEnqueueMapBuffer, queue, in, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr);
  EXPECT_EQ(*static_cast<cl_uint*>(mapped), 42);
  check(clEnqueueUnmapMemObject(queue, in, mapped, 0, nullptr, nullptr));
  check(clFinish(queue));
}

TEST_F(Source, TheSameNameIsNotEnough) {
  const std::string log = failure_log(R"(
    kernel void double_u32(global const uint* in, global uint* out) {
      out[get_global_id(0)] = 3 * in[get_global_id(0)];
    })");
  EXPECT_NE(log.find("computes something else"), std::string::npos) << log;
  EXPECT_NE(log.find("tandem-cc --target xillybus"), std::string::npos) << log;
}

TEST_F(Source, WhatCannotBeLogicIsRefusedWithItsLine) {
  const std::string log = failure_log(R"(kernel void talkative(global const uint* in) {
    printf("%u", in[get_global_id(0)]);
  })");
  EXPECT_NE(log.find(":2:"), std::string::npos) << log;
}

}  // namespace
}  // namespace tandem::test
