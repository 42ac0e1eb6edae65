#include "runtime/command_buffers.hpp"

namespace tandem::test {
namespace {

class DeviceEnqueueTest : public OpenClTest {
 protected:
  Queue device_queue(cl_command_queue_properties more) {
    const cl_queue_properties list[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | more, 0};
    return create(clCreateCommandQueueWithProperties, context, device, list);
  }

  Kernel parent(const std::string& source, const std::string& options = "") {
    return build_kernel("#define QUEUE get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL\n" + source,
                        "-cl-std=CL2.0 " + options);
  }

  Queue standard = device_queue(CL_QUEUE_ON_DEVICE_DEFAULT);
  Buffer x = upload<int>({0, 0, 0, 0});
};

TEST_F(DeviceEnqueueTest, ALaunchIsCompleteWithAllItsDescendants) {
  const Kernel kernel = parent(R"(
    void split(global int* x, int depth) {
      atomic_inc(x);
      if (depth > 0) enqueue_kernel(QUEUE, ndrange_1D(2), ^{ split(x, depth - 1); });
    }
    kernel void k(global int* x) { split(x, 10); })");
  for (int round = 0; round < 3; ++round) run(kernel, {{1}}, x);
  EXPECT_EQ(download<int>(x)[0], 3 * 2047);
}

TEST_F(DeviceEnqueueTest, ALongChainNeedsNoStack) {
  run(parent(R"(
    void step(global int* x) {
      if (++*x < 50000) enqueue_kernel(QUEUE, ndrange_1D(1), ^{ step(x); });
    }
    kernel void k(global int* x) { step(x); })"),
      {{1}}, x);
  EXPECT_EQ(download<int>(x)[0], 50'000);
}

TEST_F(DeviceEnqueueTest, ARecordedCommandWaitsForTheChildrenOfTheOneBefore) {
  const Kernel kernel = parent(
      "kernel void k(global int* x) { *x += 1; enqueue_kernel(QUEUE, ndrange_1D(1), ^{ *x *= 2; }); }");
  set_arguments(kernel, x);
  CommandBuffer commands(queue);
  for (int i = 0; i < 2; ++i) check(commands.launch(kernel, 1));
  check(commands.finalize());
  for (int i = 0; i < 2; ++i) check(commands.replay());
  EXPECT_EQ(download<int>(x)[0], 30);
}

TEST_F(DeviceEnqueueTest, EventsOrderChildrenThatHaveLocalMemory) {
  run(parent(R"(
    kernel void k(global int* x, queue_t other) {
      clk_event_t gate = create_user_event(), counted, marked;
      int4 captured = (int4)(1, 2, 3, 4);
      enqueue_kernel(other, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(4), 1, &gate, &counted,
                     ^{ x[get_global_id(0)] = captured[get_global_id(0)]; });
      enqueue_marker(other, 1, &counted, &marked);
      enqueue_kernel(QUEUE, ndrange_1D(4, 4), 1, &marked, NULL, ^(local void* room) {
        ((local int*)room)[get_local_id(0)] = x[get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        x[get_local_id(0)] = ((local int*)room)[3 - get_local_id(0)];
      }, 16u);
      set_user_event_status(gate, CL_COMPLETE);
      release_event(gate), release_event(counted), release_event(marked);
    })"),
      {{1}}, x, device_queue(0));
  EXPECT_EQ(download<int>(x), (std::vector{4, 3, 2, 1}));
}

TEST_F(DeviceEnqueueTest, FailuresAreNamedUnderDebugging) {
  const char* const source = R"(
    kernel void k(global int* x) {
      x[0] = enqueue_kernel(CLK_NULL_QUEUE, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{});
      x[1] = enqueue_kernel(QUEUE, ndrange_1D(1 << 30, 1 << 30), ^{});
      x[2] = enqueue_kernel(QUEUE, ndrange_1D(1), ^(local void* room) {}, 0u);
      x[3] = is_valid_event(CLK_NULL_EVENT);
    })";
  run(parent(source), {{1}}, x);
  EXPECT_EQ(download<int>(x), (std::vector{-101, -101, -101, 0}));
  run(parent(source, "-g"), {{1}}, x);
  EXPECT_EQ(download<int>(x), (std::vector{-102, -160, -51, 0}));
}

TEST_F(DeviceEnqueueTest, AChildThatCanNeverStartFailsTheLaunch) {
  const Kernel kernel = parent(R"(
    kernel void k() {
      clk_event_t never = create_user_event();
      enqueue_kernel(QUEUE, ndrange_1D(1), 1, &never, NULL, ^{});
    })");
  Event done = enqueue(kernel, {{1}});
  EXPECT_EQ(clWaitForEvents(1, done.address()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(status_of(done), CL_OUT_OF_RESOURCES);
}

TEST_F(DeviceEnqueueTest, QueuesOfTheHostAndOfTheDeviceAreKeptApart) {
  EXPECT_EQ(device_queue(CL_QUEUE_ON_DEVICE_DEFAULT).get(), standard.get());
  EXPECT_EQ(info<cl_command_queue>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE_DEFAULT), standard.get());
  EXPECT_EQ(clFinish(standard), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(clSetDefaultDeviceCommandQueue(context, device, queue), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(clSetKernelArg(parent("kernel void k(queue_t q) {}"), 0, sizeof queue, &queue),
            CL_INVALID_DEVICE_QUEUE);
}

}  // namespace
}  // namespace tandem::test
