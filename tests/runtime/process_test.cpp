// Forking and exiting.
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <functional>

#include "runtime/command_buffers.hpp"

namespace tandem::test {
namespace {

constexpr size_t size = 1 << 20;

class ProcessTest : public OpenClTest {
 protected:
  ProcessTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  Buffer counts = upload(std::vector<int>(size));
  Kernel kernel = build_kernel(increment_source);
};

TEST_F(ProcessTest, ParentAndChildBothWorkAfterAFork) {
  run(kernel, {{size}}, counts);
  const pid_t child = fork();
  run(kernel, {{size}}, counts);
  const bool right = download<int>(counts) == std::vector<int>(size, 2);
  if (child == 0) _exit(right ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(right);
}

TEST_F(ProcessTest, CommandsThatAreUnfinishedAtAForkFailInTheChildAlone) {
  run(kernel, {{size}}, counts);
  static std::atomic<bool> started;
  static std::atomic<bool> forked;
  started = forked = false;
  const auto linger = [](void*) {
    started = true;
    while (!forked) std::this_thread::yield();
  };
  const Event gate = create(clCreateUserEvent, context);
  check(clEnqueueNativeKernel(queue, linger, nullptr, 0, 0, nullptr, nullptr, 1,
                              std::array{gate.get()}.data(), nullptr));
  Event behind = enqueue(kernel, {{size}});
  const std::jthread runner([&] {
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(queue);
  });
  ASSERT_TRUE(eventually([] { return started.load(); }));

  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    const bool told = clFinish(queue) == CL_OUT_OF_RESOURCES && clWaitForEvents(1, behind.address()) < 0;
    int word = 0;
    const bool lost = clEnqueueReadBuffer(queue, counts, CL_TRUE, 0, 4, &word, 0, nullptr, nullptr) < 0;
    fill(queue, counts, 1, 0, size);
    run(kernel, {{size}}, counts);
    _exit(told && lost && download<int>(counts) == std::vector<int>(size, 2) ? 0 : 1);
  }
  forked = true;
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(download<int>(counts), std::vector<int>(size, 2));
}

// Whatever the fork interrupts, the child gets the right counts or an error code.
TEST_F(ProcessTest, ForksAmidReplays) {
  set_arguments(kernel, counts);
  CommandBuffer commands(queue);
  for (int i = 0; i < 2; ++i) check(commands.launch(kernel, size));
  check(commands.finalize());
  for (int round = 1; round <= 10; ++round) {
    check(commands.replay());
    std::this_thread::sleep_for(std::chrono::microseconds(40 * round));
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      if (clFinish(queue) != CL_SUCCESS) fill(queue, counts, 2 * round, 0, size);
      check(commands.replay());
      _exit(download<int>(counts) == std::vector<int>(size, 2 * round + 2) ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    check(clFinish(queue));
  }
}

// The other thread is in the compiler, and after that mostly holds a buffer's lock.
TEST_F(ProcessTest, AChildBuildsAndLaunchesWhatAnotherThreadWasBusyWith) {
  const auto unseen_program = [&] {
    const auto time = std::chrono::system_clock::now().time_since_epoch().count();
    return build("kernel void k(global long* x) { *x = *x != " + std::to_string(time) + "; }");
  };
  const auto works = [&](cl_program program) {
    const Queue own = make_queue();
    const Buffer x = make_buffer(sizeof(long));
    const Kernel launched = make_kernel(program, "k");
    set_arguments(launched, x);
    enqueue(launched, {{1}}, {}, own);
    return download<long>(x, own)[0] == 1;
  };
  const auto fork_in_round = [&](int round) {
    const Program shared = unseen_program();
    const std::jthread busy([&](const std::stop_token& stop) {
      EXPECT_TRUE(round % 2 ? works(unseen_program()) : works(shared));
      while (!stop.stop_requested()) info<cl_uint>(clGetMemObjectInfo, counts, CL_MEM_MAP_COUNT);
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(1 << round));
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      const bool unmapped = info<cl_uint>(clGetMemObjectInfo, counts, CL_MEM_MAP_COUNT) == 0;
      _exit(unmapped && works(shared) && works(unseen_program()) ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
  };
  const auto all_rounds = [&] {
    for (int round = 0; round < 6; ++round) {
      if (!fork_in_round(round)) _exit(1);
    }
    _exit(HasFailure() ? 2 : 0);
  };
  // In a fresh process: after hundreds of threads, TSan itself may crash when a forked child compiles.
  EXPECT_EXIT(all_rounds(), testing::ExitedWithCode(0), "");
}

TEST_F(ProcessTest, ExitsWithCommandsInFlight) {
  const auto leave = [&] {
    set_arguments(kernel, counts);
    CommandBuffer commands(queue);
    check(commands.launch(kernel, size));
    check(commands.finalize());
    for (int i = 0; i < 25; ++i) {
      check(clSetEventCallback(
          enqueue(kernel, {{size}}), CL_COMPLETE, [](cl_event, cl_int, void*) {}, nullptr));
      check(commands.replay());
    }
    const Event never = create(clCreateUserEvent, context);
    enqueue(kernel, {{size}}, {never});
    std::exit(7);
  };
  EXPECT_EXIT(leave(), testing::ExitedWithCode(7), "^$");
}

TEST_F(ProcessTest, StillWorksInExitHandlers) {
  static std::function<void()> at_exit;
  const auto leave = [&] {
    at_exit = [&] {
      run(kernel, {{size}}, counts);
      _exit(download<int>(counts).back());
    };
    ASSERT_EQ(std::atexit([] { at_exit(); }), 0);
    run(kernel, {{size}}, counts);
    std::exit(0);
  };
  EXPECT_EXIT(leave(), testing::ExitedWithCode(2), "^$");
}

}  // namespace
}  // namespace tandem::test
