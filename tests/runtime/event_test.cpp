#include <atomic>

#include "runtime/helpers.hpp"

namespace tandem::test {
namespace {

class EventTest : public OpenClTest {
 protected:
  Event gate = create(clCreateUserEvent, context);
  Buffer buffer = upload(std::vector<int>(4));
};

TEST_F(EventTest, AnInOrderQueueWaitsBehindABlockedCommand) {
  fill(queue, buffer, 1, 0, 4, {gate});
  const Event second = fill(queue, buffer, 2, 2, 2);
  EXPECT_GT(status_of(second), CL_RUNNING);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(download<int>(buffer), (std::vector{1, 1, 2, 2}));
  EXPECT_EQ(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
}

TEST_F(EventTest, AnOutOfOrderQueueWaitsOnlyAtBarriers) {
  const Queue loose = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  fill(loose, buffer, 1, 0, 3, {gate});
  Event marker;
  check(clEnqueueMarkerWithWaitList(loose, 0, nullptr, marker.address()));
  check(clWaitForEvents(1, fill(loose, buffer, 2, 2, 2).address()));
  check(clEnqueueBarrierWithWaitList(loose, 0, nullptr, nullptr));
  const Event last = fill(loose, buffer, 3, 0, 1);
  EXPECT_GT(status_of(marker), CL_RUNNING);
  EXPECT_GT(status_of(last), CL_RUNNING);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clFinish(loose));
  EXPECT_EQ(download<int>(buffer), (std::vector{3, 1, 1, 2}));
}

TEST_F(EventTest, AFailureStopsItsDependentsAndNothingElse) {
  const Event first = fill(queue, buffer, 1, 0, 1, {gate});
  Event second = fill(queue, buffer, 2, 1, 1, {first});
  fill(queue, buffer, 3, 2, 1);
  check(clSetUserEventStatus(gate, -1234));
  EXPECT_EQ(clWaitForEvents(1, second.address()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  int word = 0;
  EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &word, 1, second.address(), nullptr),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(download<int>(buffer), (std::vector{0, 0, 3, 0}));
}

TEST_F(EventTest, EachCallbackRunsOnceWithItsStatus) {
  const Event event = fill(queue, buffer, 1, 0, 1, {gate});
  std::atomic<int> calls[3] = {};
  const auto count = [](cl_event, cl_int status, void* counts) {
    ++static_cast<std::atomic<int>*>(counts)[status];
  };
  for (const cl_int status : {CL_SUBMITTED, CL_RUNNING, CL_COMPLETE}) {
    check(clSetEventCallback(event, status, count, calls));
  }
  EXPECT_EQ(calls[CL_RUNNING] + calls[CL_COMPLETE], 0);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  ASSERT_TRUE(eventually([&] { return calls[CL_COMPLETE] == 1; }));
  EXPECT_EQ(calls[CL_SUBMITTED], 1);
  EXPECT_EQ(calls[CL_RUNNING], 1);
}

TEST_F(EventTest, ACallbackMayEnqueueAndBlock) {
  struct Shared {
    cl_command_queue queue;
    cl_mem buffer;
    std::atomic<int> seen{0};
  } shared{queue, buffer};
  const auto read_back = [](cl_event, cl_int, void* data) {
    auto& [on, memory, seen] = *static_cast<Shared*>(data);
    int word = 0;
    clEnqueueReadBuffer(on, memory, CL_TRUE, 0, sizeof word, &word, 0, nullptr, nullptr);
    seen = word;
  };
  check(clSetEventCallback(fill(queue, buffer, 1, 0, 1, {gate}), CL_COMPLETE, read_back, &shared));
  fill(queue, buffer, 2, 0, 1);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_TRUE(eventually([&] { return shared.seen == 2; }));
}

TEST_F(EventTest, ALongBacklogDoesNotOverflowTheStack) {
  constexpr int length = 200'000;
  fill(queue, buffer, 0, 0, 1, {gate});
  for (int i = 1; i <= length; ++i) fill(queue, buffer, i, 0, 1);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(download<int>(buffer)[0], length);
}

TEST_F(EventTest, AWaitingCommandKeepsItsBufferAndItsQueue) {
  std::atomic<bool> destroyed{false};
  Event copied;
  {
    const Buffer source = upload(ascending(4, 1));
    check(clSetMemObjectDestructorCallback(
        source, [](cl_mem, void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; }, &destroyed));
    check(clEnqueueCopyBuffer(make_queue(), source, buffer, 0, 0, 16, 1, gate.address(), copied.address()));
  }
  EXPECT_FALSE(destroyed);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clWaitForEvents(1, copied.address()));
  EXPECT_TRUE(eventually([&] { return destroyed.load(); }));
  EXPECT_EQ(download<int>(buffer), ascending(4, 1));
}

TEST_F(EventTest, RefusesBadWaitLists) {
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, nullptr, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  const Context other = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  Event foreign = create(clCreateUserEvent, other);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, foreign.address(), nullptr), CL_INVALID_CONTEXT);
  EXPECT_EQ(clGetEventProfilingInfo(gate, CL_PROFILING_COMMAND_END, 0, nullptr, nullptr),
            CL_PROFILING_INFO_NOT_AVAILABLE);
}

// Every launch depends on the one before it through another queue, and each thread has its own chain.
TEST_F(EventTest, ChainsAcrossQueuesHoldUnderManyThreads) {
  constexpr int steps = 300;
  const Program program = build(increment_source);
  const Queue queues[] = {make_queue(), make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), make_queue()};
  const auto run_chain = [&](size_t size) {
    const Buffer counts = upload(std::vector<int>(size));
    const Kernel kernel = make_kernel(program, "increment");
    set_arguments(kernel, counts);
    Event last = enqueue(kernel, {{size}});
    for (int i = 1; i < steps; ++i) {
      last = enqueue(kernel, {{size}}, {last}, queues[i % 3]);
      if (i % 50 == 0) check(clFinish(queues[i % 3]));
    }
    check(clWaitForEvents(1, last.address()));
    EXPECT_TRUE(download<int>(counts) == std::vector<int>(size, steps));
  };
  std::vector<std::jthread> threads;
  for (const size_t size : {1, 1000, 100'003, 400'000}) threads.emplace_back(run_chain, size);
}

}  // namespace
}  // namespace tandem::test
