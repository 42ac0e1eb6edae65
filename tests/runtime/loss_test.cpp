// What a failed command should have written cannot be read until it is written again.
#include <array>
#include <stdexcept>

#include "runtime/command_buffers.hpp"

namespace tandem::test {
namespace {

constexpr size_t words = 256;
constexpr size_t bytes = words * sizeof(int);

class LossTest : public OpenClTest {
 protected:
  // A native kernel that throws is the one command that fails on any CPU device.
  Event failure(cl_mem written = nullptr) {
    Event event;
    const void* place = static_cast<const void*>(&written);
    check(clEnqueueNativeKernel(
        queue, [](void*) { throw std::runtime_error("planned"); }, static_cast<void*>(&written),
        sizeof(void*), 1, &written, &place, 0, nullptr, event.address()));
    EXPECT_LT(end_of(event), 0);
    return event;
  }

  static cl_int end_of(cl_event event) {
    clWaitForEvents(1, &event);
    return status_of(event);
  }

  bool can_read(cl_mem from, size_t first = 0, size_t count = words) {
    std::array<int, words> values{};
    return clEnqueueReadBuffer(queue, from, CL_TRUE, first * sizeof(int), count * sizeof(int), values.data(),
                               0, nullptr, nullptr) == CL_SUCCESS;
  }

  Buffer buffer = upload(ascending(words));
  Buffer other = upload(ascending(words));
  Kernel copy = build_kernel(
      "kernel void copy(global int* from, global int* to) { to[get_global_id(0)] = from[get_global_id(0)]; "
      "}");
};

TEST_F(LossTest, EveryWayOfReadingFails) {
  failure(buffer);
  EXPECT_FALSE(can_read(buffer));
  EXPECT_FALSE(can_read(sub_buffer(buffer, 128, 4), 0, 1));
  EXPECT_EQ(
      creation_error(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr),
      CL_OUT_OF_RESOURCES);
  EXPECT_TRUE(can_read(other));

  Event copied;
  check(clEnqueueCopyBuffer(queue, buffer, other, 0, 40, 8, 0, nullptr, copied.address()));
  EXPECT_EQ(end_of(copied), CL_OUT_OF_RESOURCES);
  EXPECT_TRUE(can_read(other, 0, 10) && !can_read(other, 11, 1) && can_read(other, 12, 10));

  set_arguments(copy, buffer, other);
  EXPECT_EQ(end_of(enqueue(copy, {{words}})), CL_OUT_OF_RESOURCES);
  EXPECT_FALSE(can_read(other, 0, 1));
}

TEST_F(LossTest, UnmappingAfterAFailedMapBringsNothingBack) {
  failure(buffer);
  Event map;
  void* mapped = create(clEnqueueMapBuffer, queue, buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                        nullptr, map.address());
  EXPECT_EQ(end_of(map), CL_OUT_OF_RESOURCES);
  check(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
  EXPECT_EQ(clFinish(queue), CL_SUCCESS);
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 0U);
  EXPECT_FALSE(can_read(buffer, 0, 1));
}

TEST_F(LossTest, OnlyWhatIsWrittenAgainComesBack) {
  failure(buffer);
  run(copy, {{100}}, other, buffer);
  fill(queue, buffer, 7, 101, 99);
  EXPECT_TRUE(can_read(buffer, 0, 100) && !can_read(buffer, 100, 1) && can_read(buffer, 101, 99));
  EXPECT_FALSE(can_read(buffer, 199, 2));

  void* mapped = create(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 800, 4, 0,
                        nullptr, nullptr);
  check(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
  EXPECT_TRUE(can_read(buffer, 199, 2));
  run(copy, {{words}}, other, buffer);
  EXPECT_EQ(download<int>(buffer), ascending(words));
}

TEST_F(LossTest, ARectangleLosesAndRegainsOnlyItsRows) {
  const auto write_rows = [&](cl_event after) {
    const size_t origin[] = {0, 0, 0};
    const size_t region[] = {8, 3, 1};
    return clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, origin, origin, region, 16, 0, 0, 0,
                                    ascending(6, 100).data(), after != nullptr, after ? &after : nullptr,
                                    nullptr);
  };
  EXPECT_LT(write_rows(failure()), 0);
  EXPECT_TRUE(!can_read(buffer, 0, 1) && can_read(buffer, 2, 2) && !can_read(buffer, 9, 1));
  check(write_rows(nullptr));
  EXPECT_EQ(download<int>(sub_buffer(buffer, 0, 24)), (std::vector{100, 101, 2, 3, 102, 103}));
  EXPECT_TRUE(can_read(buffer));
}

TEST_F(LossTest, CommandsBehindAFailureLoseTheirOutputButCancelledOnesDoNot) {
  const Event gate = create(clCreateUserEvent, context);
  fill(queue, other, 2, 0, words, {fill(queue, other, 1, 0, words, {gate})});
  check(clSetUserEventStatus(gate, -1));
  EXPECT_EQ(download<int>(other), ascending(words));

  fill(queue, other, 2, 0, 1, {fill(queue, buffer, 1, 0, 1, {failure()})});
  EXPECT_TRUE(!can_read(buffer) && !can_read(other) && can_read(other, 1, words - 1));
}

TEST_F(LossTest, AReplayLosesTheOutputOfAllThatItDidNotRun) {
  const Buffer first = make_buffer(bytes);
  const Buffer last = make_buffer(bytes);
  CommandBuffer commands(queue);
  check(commands.fill(first, 1, words));
  check(commands.copy(buffer, other, bytes));
  check(commands.fill(last, 1, words));
  check(commands.finalize());
  failure(buffer);
  check(commands.replay());
  EXPECT_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);
  EXPECT_TRUE(can_read(first) && !can_read(other) && !can_read(last));
}

TEST_F(LossTest, AnImageWithPaddingComesBackWhole) {
  const cl_image_format format{CL_R, CL_SIGNED_INT32};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 2, 2, 0, 0, 16};
  std::vector<int> pixels(8);
  const Buffer image = create(clCreateImage, context, CL_MEM_USE_HOST_PTR, &format, &shape, pixels.data());
  const Kernel paint = build_kernel(
      "kernel void paint(write_only image2d_t to) { write_imagei(to, (int2)(get_global_id(0), "
      "get_global_id(1)), 5); }");
  const Kernel peek = build_kernel(
      "kernel void peek(read_only image2d_t from, global int* to) { *to = read_imagei(from, (int2)(1)).x; }");
  set_arguments(paint, image);
  set_arguments(peek, image, other);
  EXPECT_LT(end_of(enqueue(paint, {{2, 2}}, {failure()})), 0);
  EXPECT_EQ(end_of(enqueue(peek, {{1}})), CL_OUT_OF_RESOURCES);
  run(paint, {{2, 2}}, image);
  run(peek, {{1}}, image, buffer);
  EXPECT_EQ(download<int>(buffer)[0], 5);
}

TEST_F(LossTest, SoDoesCoarseGrainedSharedMemory) {
  void* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, 0);
  const auto map = [&] {
    return clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, bytes, 0, nullptr, nullptr);
  };
  set_arguments(copy, other);
  check(clSetKernelArgSVMPointer(copy, 1, shared));
  EXPECT_LT(end_of(enqueue(copy, {{words}}, {failure()})), 0);
  EXPECT_EQ(map(), CL_OUT_OF_RESOURCES);
  enqueue(copy, {{words}});
  EXPECT_EQ(map(), CL_SUCCESS);
  clSVMFree(context, shared);
}

}  // namespace
}  // namespace tandem::test
