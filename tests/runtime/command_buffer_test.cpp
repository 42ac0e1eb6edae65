#include "runtime/command_buffers.hpp"

namespace tandem::test {
namespace {

class CommandBufferTest : public OpenClTest {
 protected:
  // Its calls do not commute, so the result shows their order.
  Kernel append = build_kernel(R"(
      kernel void append(global int* x, int digit) { x[get_global_id(0)] = x[get_global_id(0)] * 10 + digit; })");
};

// Small commands run where they become ready, and large ones in the pool.
TEST_F(CommandBufferTest, ReplaysInOrderWithTheArgumentsAsRecorded) {
  for (const size_t size : {64, 1 << 20}) {
    const Buffer x = make_buffer(size * sizeof(int));
    const Buffer y = make_buffer(size * sizeof(int));
    CommandBuffer commands(queue);
    check(commands.fill(x, 1, size));
    for (const int digit : {2, 3}) {
      set_arguments(append, x, digit);
      check(commands.launch(append, size));
    }
    check(commands.barrier());
    check(commands.copy(x, y, size * sizeof(int)));
    check(commands.finalize());
    set_arguments(append, y, 9);
    EXPECT_EQ(download<int>(y), std::vector<int>(size, 0));

    for (int replay = 0; replay < 5; ++replay) {
      check(commands.replay());
      enqueue(append, {{size}});
      EXPECT_EQ(download<int>(y), std::vector<int>(size, 1239));
    }
  }
}

TEST_F(CommandBufferTest, OutlivesItsHandleAndItsKernelWhileItWaits) {
  const Buffer x = upload<int>({4});
  const Event gate = create(clCreateUserEvent, context);
  const Queue profiled = make_queue(CL_QUEUE_PROFILING_ENABLE);
  Event done;
  {
    CommandBuffer commands(queue);
    set_arguments(append, x, 2);
    check(commands.launch(append, 1));
    check(commands.launch(append, 1));
    check(commands.finalize());
    check(commands.replay(profiled, gate, done.address()));
    append = Kernel();
  }
  EXPECT_EQ(download<int>(x).front(), 4);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(download<int>(x, profiled).front(), 422);
  EXPECT_EQ(info<cl_command_type>(clGetEventInfo, done, CL_EVENT_COMMAND_TYPE),
            cl_command_type{CL_COMMAND_COMMAND_BUFFER_KHR});
  const auto time = [&](cl_profiling_info name) {
    return info<cl_ulong>(clGetEventProfilingInfo, done, name);
  };
  EXPECT_LE(time(CL_PROFILING_COMMAND_SUBMIT), time(CL_PROFILING_COMMAND_START));
  EXPECT_LT(time(CL_PROFILING_COMMAND_START), time(CL_PROFILING_COMMAND_END));
}

TEST_F(CommandBufferTest, ReplaysThatAreReadyTogetherTakeTurns) {
  constexpr size_t size = 1 << 18;
  const Kernel increment = build_kernel(increment_source);
  const Buffer x = make_buffer(size * sizeof(int));
  set_arguments(increment, x);
  CommandBuffer commands(queue);
  for (int i = 0; i < 3; ++i) check(commands.launch(increment, size));
  check(commands.finalize());

  const Queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Event gate = create(clCreateUserEvent, context);
  for (int i = 0; i < 20; ++i) check(commands.replay(unordered, gate));
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clFinish(unordered));
  EXPECT_EQ(download<int>(x), std::vector<int>(size, 60));
}

TEST_F(CommandBufferTest, ALongOneNeedsNoDeepStack) {
  constexpr int steps = 50'000;
  const Kernel increment = build_kernel(increment_source);
  const Buffer x = upload<int>({0});
  set_arguments(increment, x);
  CommandBuffer commands(queue);
  for (int i = 0; i < steps; ++i) check(commands.launch(increment, 1));
  check(commands.finalize());
  check(commands.replay());
  EXPECT_EQ(download<int>(x).front(), steps);
}

TEST_F(CommandBufferTest, AFailedWaitStopsOneReplayOnly) {
  const Buffer x = upload<int>({1});
  set_arguments(append, x, 2);
  CommandBuffer commands(queue);
  check(commands.launch(append, 1));
  check(commands.finalize());
  const Event gate = create(clCreateUserEvent, context);
  Event done;
  check(commands.replay(nullptr, gate, done.address()));
  check(commands.replay());
  check(clSetUserEventStatus(gate, -1));
  EXPECT_EQ(download<int>(x).front(), 12);
  EXPECT_LT(status_of(done), 0);
}

TEST_F(CommandBufferTest, RefusesMistakesAsTheyAreRecorded) {
  const Buffer x = make_buffer(16);
  CommandBuffer commands(queue);
  EXPECT_EQ(commands.launch(append, 1), CL_INVALID_KERNEL_ARGS);
  EXPECT_EQ(commands.fill(x, 0, 5), CL_INVALID_VALUE);
  EXPECT_EQ(commands.copy(x, x, 8), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(commands.replay(), CL_INVALID_OPERATION);
  check(commands.barrier());
  commands.waits = {commands.point + 1};
  EXPECT_EQ(commands.barrier(), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
  commands.waits = {commands.point};
  check(commands.barrier());
  check(commands.finalize());
  EXPECT_EQ(commands.barrier(), CL_INVALID_OPERATION);
  EXPECT_EQ(commands.finalize(), CL_INVALID_OPERATION);

  Event done;
  check(commands.replay(nullptr, nullptr, done.address()));
  EXPECT_EQ(clWaitForEvents(1, done.address()), CL_SUCCESS);
}

}  // namespace
}  // namespace tandem::test
