// Many threads on shared and private queues. The sanitizer presets watch it for races and stale pointers.
#include <atomic>
#include <mutex>
#include <random>

#include "runtime/command_buffers.hpp"

namespace tandem::test {
namespace {

constexpr int threads = 8;
constexpr int rounds = 150;

// Gives a thread the event that the one before it left.
class Exchange {
 public:
  Event swap(cl_event event) {
    check(clRetainEvent(event));
    const std::lock_guard lock(mutex_);
    return std::exchange(left_, event);
  }

 private:
  std::mutex mutex_;
  Event left_;
};

class StressTest : public OpenClTest {
 protected:
  // Each thread counts in a buffer of its own, along a chain of events that hops between queues. A command
  // that runs early, twice or never leaves a wrong count.
  void count_along_a_chain(int seed) {
    std::mt19937 random(seed);
    const size_t size = seed % 2 ? 32 : 1 << 16;
    const Kernel kernel = make_kernel(program, "increment");
    const Buffer counts = make_buffer(size * sizeof(int));
    set_arguments(kernel, counts);
    const Queue own = make_queue(CL_QUEUE_PROFILING_ENABLE);
    CommandBuffer twice(own);
    for (int i = 0; i < 2; ++i) check(twice.launch(kernel, size));
    check(twice.finalize());

    int expected = 0;
    Event last = fill(own, counts, 0, 0, size);
    for (int round = 0; round < rounds; ++round) {
      const cl_command_queue on = std::array{own.get(), queue.get(), unordered.get()}[random() % 3];
      Event next;
      switch (random() % 7) {
        case 0:
          check(twice.replay(on, last, next.address()));
          expected += 2;
          break;
        case 1:
          next = launch_behind_a_gate(kernel, size, last, on);
          ++expected;
          break;
        case 2: next = through_a_new_buffer(counts, size * sizeof(int), last, on); break;
        case 3: check(clEnqueueBarrierWithWaitList(on, 1, last.address(), next.address())); break;
        case 4: {
          int seen = -1;
          check(clEnqueueReadBuffer(on, counts, CL_TRUE, 0, sizeof seen, &seen, 1, last.address(),
                                    next.address()));
          ASSERT_EQ(seen, expected);
          break;
        }
        default: next = enqueue(kernel, {{size}}, {last}, on); ++expected;
      }
      last = std::move(next);
      if (const Event other = published.swap(last); other.get()) watch(other, random() % 8 == 0);
      if (random() % 32 == 0) check(clFinish(on));
    }
    check(clWaitForEvents(1, last.address()));
    EXPECT_EQ(download<int>(counts, own), std::vector<int>(size, expected));
  }

  // Only a callback of the earlier command opens the gate.
  Event launch_behind_a_gate(cl_kernel kernel, size_t size, cl_event earlier, cl_command_queue on) {
    cl_event gate = create(clCreateUserEvent, context);
    Event launched = enqueue(kernel, {{size}}, {gate}, on);
    const auto open = [](cl_event, cl_int, void* data) {
      const Event owned = static_cast<cl_event>(data);
      EXPECT_EQ(clSetUserEventStatus(owned, CL_COMPLETE), CL_SUCCESS);
    };
    check(clSetEventCallback(earlier, CL_COMPLETE, open, gate));
    return launched;
  }

  // The buffer and the queue are released while their commands are still to run.
  Event through_a_new_buffer(cl_mem counts, size_t bytes, cl_event earlier, cl_command_queue on) {
    const Buffer spare = make_buffer(bytes);
    ++owed_callbacks;
    check(clSetMemObjectDestructorCallback(
        spare, [](cl_mem, void* owed) { --*static_cast<std::atomic<int>*>(owed); }, &owed_callbacks));
    Event there;
    Event back;
    check(clEnqueueCopyBuffer(make_queue(), counts, spare, 0, 0, bytes, 1, &earlier, there.address()));
    check(clEnqueueCopyBuffer(on, spare, counts, 0, 0, bytes, 1, there.address(), back.address()));
    return back;
  }

  void watch(cl_event event, bool wait) {
    for (const cl_int status : {CL_RUNNING, CL_COMPLETE}) {
      ++owed_callbacks;
      check(clSetEventCallback(
          event, status, [](cl_event, cl_int, void* owed) { --*static_cast<std::atomic<int>*>(owed); },
          &owed_callbacks));
    }
    if (wait) check(clWaitForEvents(1, &event));
    EXPECT_GE(status_of(event), CL_COMPLETE);
  }

  Program program = build(increment_source);
  Queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Exchange published;
  std::atomic<int> owed_callbacks{0};
};

TEST_F(StressTest, EveryCommandRunsOnceAndInOrderAndEveryCallbackOnce) {
  std::vector<std::jthread> workers;
  workers.reserve(threads);
  for (int seed = 0; seed < threads; ++seed)
    workers.emplace_back([this, seed] { count_along_a_chain(seed); });
  workers.clear();
  EXPECT_TRUE(eventually([&] { return owed_callbacks == 0; })) << owed_callbacks;
}

TEST_F(StressTest, ThreadsBuildAndLaunchAtOnce) {
  const auto work = [this](int seed) {
    // Half of the threads race for one entry of the cache.
    const int step = seed % 2 ? seed : 0;
    const Kernel kernel = build_kernel(
        "kernel void k(global int* x) { x[get_global_id(0)] = " + std::to_string(step) + " + 1; }");
    const Buffer x = make_buffer(4096 * sizeof(int));
    run(kernel, {{4096}}, x);
    EXPECT_EQ(download<int>(x), std::vector<int>(4096, step + 1));
  };
  std::vector<std::jthread> workers;
  workers.reserve(threads);
  for (int seed = 0; seed < threads; ++seed) workers.emplace_back(work, seed);
}

}  // namespace
}  // namespace tandem::test
