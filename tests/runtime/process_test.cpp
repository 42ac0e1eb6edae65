// Forking, exiting, and what the environment switches on. Each body runs in a process of its own.
#include <sys/wait.h>
#include <unistd.h>

#include <functional>

#include "runtime/helpers.hpp"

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

TEST_F(ProcessTest, ExitsWithCommandsInFlight) {
  const auto leave = [&] {
    set_arguments(kernel, counts);
    for (int i = 0; i < 50; ++i) enqueue(kernel, {{size}});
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

// The new process inherits the variable.
TEST_F(ProcessTest, GivesTheReasonForAnErrorOnlyWhenAsked) {
  const auto misuse = [&] {
    creation_error(clCreateBuffer, context, 0, 0, nullptr);
    _exit(0);
  };
  EXPECT_EXIT(misuse(), testing::ExitedWithCode(0), "^$");
  setenv("POCL_DEBUG", "errors", 1);
  EXPECT_EXIT(misuse(), testing::ExitedWithCode(0), "tandem: clCreateBuffer: size is zero \\(-61\\)");
  unsetenv("POCL_DEBUG");
}

}  // namespace
}  // namespace tandem::test
