// Processes that are limited, hardened or bound to processors. Each body runs in a process of its own.
#include <dlfcn.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>

#include "runtime/helpers.hpp"

namespace tandem::test {
namespace {

class SurroundingsTest : public OpenClTest {
 protected:
  SurroundingsTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  // With a source that no cache has seen.
  bool builds_and_runs(const std::string& preamble = "") {
    static std::atomic<int64_t> next{std::chrono::system_clock::now().time_since_epoch().count()};
    const long value = ++next;
    const Kernel kernel =
        build_kernel(preamble + "kernel void k(global long* x) { *x = " + std::to_string(value) + "; }");
    const Buffer x = make_buffer(sizeof value);
    run(kernel, {{1}}, x);
    return download<long>(x)[0] == value;
  }

  static void allow_more_addresses(rlim_t mib) {
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    limit.rlim_cur = pages * getpagesize() + (mib << 20);
    setrlimit(RLIMIT_AS, &limit);
  }
};

TEST_F(SurroundingsTest, ManyBuildsAtOnceFitUnderALimitOnAddresses) {
  const auto build_many = [&] {
    std::atomic<int> right{builds_and_runs()};
    allow_more_addresses(2048);
    {
      std::jthread threads[12];
      for (std::jthread& thread : threads) thread = std::jthread([&] { right += builds_and_runs(); });
    }
    _exit(right);
  };
  EXPECT_EXIT(build_many(), testing::ExitedWithCode(13), "");
}

TEST_F(SurroundingsTest, WithLittleRoomAHugeSourceFailsAndLeavesTheRoomToASmallOne) {
  const auto build_both = [&] {
    builds_and_runs();
    allow_more_addresses(200);
    std::string huge = "#define N0 1,1,1,1,1,1,1,1\n";
    for (int i = 1; i <= 19; ++i) {
      const std::string half = " N" + std::to_string(i - 1);
      huge += "#define N" + std::to_string(i) + half + "," + half + "\n";
    }
    huge += "constant int table[] = {N19};";
    const char* text = huge.c_str();
    const Program program = create(clCreateProgramWithSource, context, 1, &text, nullptr);
    const bool refused =
        clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr) == CL_OUT_OF_HOST_MEMORY;
    _exit(refused && builds_and_runs() ? 0 : 1);
  };
  EXPECT_EXIT(build_both(), testing::ExitedWithCode(0), "");
}

TEST_F(SurroundingsTest, TheCompilersThreadTakesNoSignals) {
  std::atomic<bool> seen{false};
  const std::jthread builder([&] {
    pthread_setname_np(pthread_self(), "builder");
    while (!seen) builds_and_runs();
  });
  // A thread inherits its name, and the builder is the one of that name that lets signals in.
  EXPECT_TRUE(eventually([] {
    int open = 0;
    int deaf = 0;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
      std::ifstream status(task.path() / "status");
      std::string word;
      if (!(status >> word >> word) || word != "builder") continue;
      while (status >> word && word != "SigBlk:") continue;
      uint64_t blocked = 0;
      if (!(status >> std::hex >> blocked) || (blocked >> (SIGSEGV - 1) & 1)) continue;
      ++(blocked >> (SIGINT - 1) & 1 ? deaf : open);
    }
    return open == 1 && deaf == 1;
  }));
  seen = true;
}

TEST_F(SurroundingsTest, KernelsRunWhereMemoryMayNotBecomeExecutable) {
  constexpr int set_mdwe = 65;
  constexpr int get_mdwe = 66;
  if (prctl(get_mdwe, 0UL, 0UL, 0UL, 0UL) < 0) GTEST_SKIP() << "this Linux has no PR_SET_MDWE";
  const auto run_hardened = [&] {
    _exit(prctl(set_mdwe, 1UL, 0UL, 0UL, 0UL) == 0 && builds_and_runs() ? 0 : 1);
  };
  EXPECT_EXIT(run_hardened(), testing::ExitedWithCode(0), "");
}

TEST_F(SurroundingsTest, MemoryHasReadableMargins) {
  const Kernel kernel = build_kernel(R"(
      constant long16 table[2] = {(long16)(1), (long16)(2)};
      kernel void k(volatile global long16* x, volatile local long16* y, int before, int after) {
        y[before]; y[1]; x[before]; x[after];
        ((volatile constant long16*)table)[before];
      })");
  // Enough for every way in which a block may lie in its mapping.
  for (const size_t bytes : {size_t{128}, size_t{128} << 10, size_t{2} << 20}) {
    for (int i = 0; i < 34; ++i) {
      const int after = static_cast<int>(bytes / 128);
      run(kernel, {{1}}, make_buffer(bytes), Local{128}, -1, after);
      void* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, i % 2 ? 8192 : 0);
      check(clSetKernelArgSVMPointer(kernel, 0, shared));
      enqueue(kernel, {{1}});
      EXPECT_EQ(clFinish(queue), CL_SUCCESS);
      clSVMFree(context, shared);
    }
  }
}

// The exit status is the number of compute units, after OpenMP has bound the main thread to one processor.
[[noreturn]] void exit_with_units(bool binds) {
  if (binds) setenv("OMP_PROC_BIND", "true", 1);
  if (!dlopen("libgomp.so.1", RTLD_NOW | RTLD_LOCAL)) _exit(0);
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  _exit(static_cast<int>(info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS) % 128));
}

TEST(OpenMp, ItsBindingLeavesTheDeviceAllThatTheProcessWasGiven) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  int unbound = 0;
  EXPECT_EXIT(exit_with_units(false), [&](int status) { return (unbound = WEXITSTATUS(status)) > 0; }, "");
  EXPECT_EXIT(exit_with_units(true), testing::ExitedWithCode(unbound), "");
  const auto confined = [] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    exit_with_units(true);
  };
  EXPECT_EXIT(confined(), testing::ExitedWithCode(1), "");
}

}  // namespace
}  // namespace tandem::test
