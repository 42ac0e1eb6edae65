// What a call that does not block may do on its own thread.
#include <atomic>
#include <ctime>

#include "runtime/command_buffers.hpp"

namespace tandem::test {
namespace {

class ShortcutTest : public OpenClTest {
 protected:
  // The share of the process's processor time that the calling thread spends in `call`, up to the queue's
  // end.
  template <class Call>
  double callers_share(Call call) {
    const double process = seconds(CLOCK_PROCESS_CPUTIME_ID);
    const double thread = seconds(CLOCK_THREAD_CPUTIME_ID);
    call();
    const double own = seconds(CLOCK_THREAD_CPUTIME_ID) - thread;
    check(clFinish(queue));
    return own / (seconds(CLOCK_PROCESS_CPUTIME_ID) - process);
  }

  static double seconds(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  Kernel churn = build_kernel(R"(
      kernel void churn(global uint* x, uint rounds) {
        uint value = *x;
        for (uint i = 0; i < rounds; ++i) value = value * value + i;
        *x = value;
      })");
  Buffer word = make_buffer(sizeof(cl_uint));
  Event gate = create(clCreateUserEvent, context);
};

TEST_F(ShortcutTest, ALaunchThatIsProvedSmallEndsInsideTheCall) {
  set_arguments(churn, word, 10);
  EXPECT_EQ(status_of(enqueue(churn, {{1}})), CL_COMPLETE);
}

TEST_F(ShortcutTest, EarlierLaunchesProveNothing) {
  for (cl_uint rounds = 0; rounds < 20; ++rounds) run(churn, {{1}}, word, rounds);
  set_arguments(churn, word, 100'000'000);
  EXPECT_LT(callers_share([&] { enqueue(churn, {{1}}); }), 0.5);
}

TEST_F(ShortcutTest, AKernelMayWaitForTheHostThroughAPointerThatItFindsInMemory) {
  const Kernel kernel = build_kernel(
      "kernel void await(global size_t* at) { while (!atomic_load((global atomic_int*)*at)) {} }",
      "-cl-std=CL3.0");
  std::atomic<int> flag{1};
  const Buffer at = upload(std::vector{reinterpret_cast<size_t>(&flag)});
  for (int i = 0; i < 20; ++i) run(kernel, {{1}}, at);
  flag = 0;
  const Event event = enqueue(kernel, {{1}});
  check(clFlush(queue));
  EXPECT_GT(status_of(event), CL_COMPLETE);
  flag = 1;
  EXPECT_TRUE(eventually([&] { return status_of(event) == CL_COMPLETE; }));
}

TEST_F(ShortcutTest, SmallLaunchesThatAreReleasedTogetherShareOneAllowance) {
  set_arguments(churn, word, 3000);
  enqueue(churn, {{1}}, {gate});
  for (int i = 0; i < 20'000; ++i) enqueue(churn, {{1}});
  EXPECT_LT(callers_share([&] { check(clSetUserEventStatus(gate, CL_COMPLETE)); }), 0.5);
}

TEST_F(ShortcutTest, SoDoThoseOfAReplay) {
  set_arguments(churn, word, 3000);
  CommandBuffer commands(queue);
  for (int i = 0; i < 20'000; ++i) check(commands.launch(churn, 1));
  check(commands.finalize());
  EXPECT_LT(callers_share([&] { check(commands.replay()); }), 0.5);
}

TEST_F(ShortcutTest, SoDoCommandsThatDoNoWork) {
  for (int i = 0; i < 200'000; ++i)
    check(clEnqueueMarkerWithWaitList(queue, i == 0, i == 0 ? gate.address() : nullptr, nullptr));
  EXPECT_LT(callers_share([&] { check(clSetUserEventStatus(gate, CL_COMPLETE)); }), 0.5);
}

}  // namespace
}  // namespace tandem::test
