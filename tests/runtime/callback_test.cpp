// Where the user's callbacks run, and what they may do there.
#include <atomic>
#include <functional>
#include <mutex>

#include "runtime/helpers.hpp"

namespace tandem::test {
namespace {

// Counts calls, and those among them that run on the thread that made it.
struct Witness {
  static void note(void* witness) {
    auto& self = *static_cast<Witness*>(witness);
    self.intrusions += std::this_thread::get_id() == self.owner;
    ++self.calls;
  }
  static void on_event(cl_event, cl_int, void* witness) { note(witness); }

  void expect_calls_elsewhere(int count) const {
    EXPECT_TRUE(eventually([&] { return calls == count; })) << calls;
    EXPECT_EQ(intrusions, 0);
  }

  std::thread::id owner = std::this_thread::get_id();
  std::atomic<int> calls{0};
  std::atomic<int> intrusions{0};
};

class CallbackTest : public OpenClTest {
 protected:
  void watch(cl_event event) {
    for (const cl_int status : {CL_SUBMITTED, CL_RUNNING, CL_COMPLETE})
      check(clSetEventCallback(event, status, Witness::on_event, &witness));
  }

  // The body must outlive its call.
  static void on_completion(cl_event event, std::function<void()>& body) {
    check(clSetEventCallback(
        event, CL_COMPLETE,
        [](cl_event, cl_int, void* call) { (*static_cast<std::function<void()>*>(call))(); }, &body));
  }

  Witness witness;
  Event gate = create(clCreateUserEvent, context);
  Buffer buffer = make_buffer(4 << 20);
};

TEST_F(CallbackTest, ThoseOfEventsRunInsideNoCall) {
  watch(fill(queue, buffer, 1, 0, 1));
  watch(gate);
  watch(fill(queue, buffer, 1, 0, 1, {gate}));
  watch(fill(queue, buffer, 1, 0, 1 << 20));
  Event cancelling = create(clCreateUserEvent, context);
  watch(fill(queue, buffer, 1, 0, 1, {cancelling}));
  check(clSetUserEventStatus(cancelling, -1));
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clFinish(queue));
  witness.expect_calls_elsewhere(15);
}

TEST_F(CallbackTest, DestructorsRunInsideNoOtherObjectsCall) {
  Event last_holder;
  {
    const Context own = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    check(clSetContextDestructorCallback(own, [](cl_context, void* data) { Witness::note(data); }, &witness));
    last_holder = create(clCreateUserEvent, own);
  }
  last_holder = Event();
  check(clSetMemObjectDestructorCallback(buffer, [](cl_mem, void* data) { Witness::note(data); }, &witness));
  fill(queue, buffer, 1, 0, 1, {gate});
  buffer = Buffer();
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  witness.expect_calls_elsewhere(2);
}

TEST_F(CallbackTest, AWaitingThreadRunsNeitherNativeKernelsNorTheFreeingOfSharedMemory) {
  void* address = &witness;
  for (int round = 0; round < 50; ++round) {
    check(clEnqueueNativeKernel(
        queue, [](void* block) { Witness::note(*static_cast<void**>(block)); }, static_cast<void*>(&address),
        sizeof address, 0, nullptr, nullptr, 0, nullptr, nullptr));
    check(clEnqueueSVMFree(
        queue, 1, &address, [](cl_command_queue, cl_uint, void**, void* data) { Witness::note(data); },
        &witness, 0, nullptr, nullptr));
    check(clFinish(queue));
  }
  witness.expect_calls_elsewhere(100);
}

TEST_F(CallbackTest, OneThatNeedsTheCallersLockHoldsUpNoCommandAndNoWait) {
  std::mutex mutex;
  std::function<void()> take_lock = [&] {
    std::unique_lock(mutex).unlock();
    Witness::note(&witness);
  };
  {
    const std::lock_guard lock(mutex);
    on_completion(fill(queue, buffer, 1, 0, 1 << 20, {gate}), take_lock);
    on_completion(fill(queue, buffer, 2, 0, 1 << 20), take_lock);
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_EQ(download<int>(buffer).back(), 2);
  }
  witness.expect_calls_elsewhere(2);
}

TEST_F(CallbackTest, SomeMayWaitForALaterOne) {
  std::function<void()> wait = [&] {
    clWaitForEvents(1, gate.address());
    Witness::note(&witness);
  };
  std::function<void()> open = [&] {
    clSetUserEventStatus(gate, CL_COMPLETE);
    Witness::note(&witness);
  };
  for (int i = 0; i < 4; ++i) on_completion(fill(queue, buffer, 1, 0, 1), wait);
  on_completion(fill(queue, buffer, 1, 0, 1), open);
  witness.expect_calls_elsewhere(5);
}

}  // namespace
}  // namespace tandem::test
