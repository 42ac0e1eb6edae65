// Running out of memory, and not using it up. This program replaces operator new for the whole process.
#include <malloc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <fstream>
#include <new>

#include "runtime/command_buffers.hpp"

namespace {

// Counts down over all threads. The allocation that meets zero fails, and with `keeps_failing` all later
// ones.
constexpr long never = LONG_MAX;
std::atomic<long> allocations_left{never};
std::atomic<bool> keeps_failing{false};

void* allocate(size_t bytes, size_t alignment) {
  const long left = allocations_left.fetch_sub(1, std::memory_order_relaxed);
  void* block = nullptr;
  if (left == 0 || (left < 0 && keeps_failing) || posix_memalign(&block, alignment, bytes) != 0)
    throw std::bad_alloc();
  return block;
}

}  // namespace

void* operator new(size_t bytes) { return allocate(bytes, alignof(std::max_align_t)); }
void* operator new(size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, std::max(static_cast<size_t>(alignment), sizeof(void*)));
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t) noexcept { std::free(block); }
void operator delete(void* block, size_t, std::align_val_t) noexcept { std::free(block); }

namespace tandem::test {
namespace {

// Ends an attempt without allocating.
struct Refused {
  cl_int code;
};

void attempt(cl_int code) {
  if (code != CL_SUCCESS) throw Refused{code};
}

template <class Function, class... Arguments>
auto attempt(Function function, Arguments&&... arguments) {
  cl_int code = CL_SUCCESS;
  auto result = function(std::forward<Arguments>(arguments)..., &code);
  attempt(code);
  return result;
}

class OutOfMemoryTest : public OpenClTest {
 protected:
  // Fails each allocation of `scenario` in turn. It returns whether its result is right.
  template <class Scenario>
  void fail_each_allocation(Scenario scenario, long stride = 1) {
    ASSERT_TRUE(scenario());  // kernels are compiled, and workers started
    int refusals = 0;
    for (const bool lasting : {false, true}) {
      keeps_failing = lasting;
      bool reached = true;
      for (long index = 0; reached; index += stride) {
        cl_int code = CL_SUCCESS;
        bool right = false;
        allocations_left = index;
        try {
          right = scenario();
        } catch (const Refused& refused) {
          code = refused.code;
        }
        reached = allocations_left.exchange(never) < 0;
        refusals += !right;
        ASSERT_TRUE(right || (reached && is_about_memory(code)))
            << "allocation " << index << " gave " << code;
      }
    }
    EXPECT_GT(refusals, 10);
    EXPECT_TRUE(scenario());
  }

  static bool is_about_memory(cl_int code) {
    return code == CL_OUT_OF_HOST_MEMORY || code == CL_OUT_OF_RESOURCES ||
           code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  }

  // Whether the buffer holds `value` throughout.
  static bool holds(cl_command_queue on, cl_mem buffer, size_t count, int value, cl_event after) {
    auto* values = static_cast<int*>(attempt(clEnqueueMapBuffer, on, buffer, CL_TRUE, CL_MAP_READ, 0,
                                             count * sizeof(int), 1, &after, nullptr));
    const bool right = std::all_of(values, values + count, [value](int each) { return each == value; });
    attempt(clEnqueueUnmapMemObject(on, buffer, values, 0, nullptr, nullptr));
    attempt(clFinish(on));
    return right;
  }

  bool builds_and_increments(const char* source) {
    const Context own = attempt(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    const Queue on = attempt(clCreateCommandQueue, own, device, 0);
    const Program built = attempt(clCreateProgramWithSource, own, 1, &source, nullptr);
    attempt(clBuildProgram(built, 0, nullptr, nullptr, nullptr, nullptr));
    const Kernel kernel = attempt(clCreateKernel, built, "increment");
    int first = 41;
    Buffer x = attempt(clCreateBuffer, own, CL_MEM_COPY_HOST_PTR, sizeof first, &first);
    attempt(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(x.address())));
    Event done;
    attempt(clEnqueueTask(on, kernel, 0, nullptr, done.address()));
    return holds(on, x, 1, 42, done);
  }

  Program program = build(increment_source);
};

TEST_F(OutOfMemoryTest, CommandsEndInTheRightResultOrAnErrorCode) {
  constexpr size_t size = 1 << 17;
  for (const cl_command_queue_properties order : {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
    fail_each_allocation([&] {
      const Queue on = attempt(clCreateCommandQueue, context, device, order);
      const Kernel kernel = attempt(clCreateKernel, program, "increment");
      Buffer x = attempt(clCreateBuffer, context, 0, size * sizeof(int), nullptr);
      const Buffer y = attempt(clCreateBuffer, context, 0, size * sizeof(int), nullptr);
      attempt(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(x.address())));
      const int first = 40;
      Event events[4];
      attempt(clEnqueueFillBuffer(on, x, &first, sizeof first, 0, size * sizeof(int), 0, nullptr,
                                  events[0].address()));
      for (int i = 1; i <= 2; ++i) {
        attempt(clEnqueueNDRangeKernel(on, kernel, 1, nullptr, &size, nullptr, 1, events[i - 1].address(),
                                       events[i].address()));
        attempt(clSetEventCallback(events[i], CL_COMPLETE, [](cl_event, cl_int, void*) {}, nullptr));
      }
      attempt(clEnqueueCopyBuffer(on, x, y, 0, 0, size * sizeof(int), 1, events[2].address(),
                                  events[3].address()));
      return holds(on, y, size, 42, events[3]);
    });
  }
}

TEST_F(OutOfMemoryTest, ReplaysEndInTheRightResultOrAnErrorCode) {
  constexpr size_t size = 1 << 17;
  const Kernel kernel = make_kernel(program, "increment");
  const Buffer x = make_buffer(size * sizeof(int));
  set_arguments(kernel, x);
  CommandBuffer commands(queue);
  check(commands.fill(x, 40, size));
  for (int i = 0; i < 2; ++i) check(commands.launch(kernel, size));
  check(commands.finalize());
  fail_each_allocation([&] {
    const Queue on = attempt(clCreateCommandQueue, context, device, 0);
    Event done;
    attempt(commands.replay(on, nullptr, done.address()));
    const cl_int waited = clWaitForEvents(1, done.address());
    while (status_of(done) > CL_COMPLETE)
      std::this_thread::yield();  // before the next attempt uses the buffer
    attempt(waited);
    return holds(on, x, size, 42, done);
  });
}

TEST_F(OutOfMemoryTest, CachedBuildsEndInTheRightResultOrAnErrorCode) {
  fail_each_allocation([&] { return builds_and_increments(increment_source); });
}

// The compiler makes about ten thousand allocations, so this takes a sample.
TEST_F(OutOfMemoryTest, CompilationsEndInTheRightResultOrAnErrorCode) {
  long unseen = std::chrono::system_clock::now().time_since_epoch().count();
  const auto compile = [&] {
    char source[128];
    std::snprintf(source, sizeof source, "kernel void increment(global int* x) { *x += *x != %ld; }",
                  ++unseen);
    return builds_and_increments(source);
  };
  fail_each_allocation(compile, 223);
}

class FlatMemoryTest : public OpenClTest {
 protected:
  struct Usage {
    long heap_kib;
    long resident_kib;
  };

  static Usage usage() {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmRSS:") continue;
    status >> word;
    const struct mallinfo2 heap = mallinfo2();
    return {static_cast<long>((heap.uordblks + heap.hblkhd) >> 10), std::stol(word)};
  }

  // From the end of the first tenth of the calls to the end of the last.
  template <class Action>
  void expect_flat(int count, long allowed_kib, Action action) {
    Usage before{};
    for (int i = 0; i < count; ++i) {
      if (i == count / 10) before = usage();
      action(i);
    }
    const Usage after = usage();
    std::printf("heap %ld -> %ld KiB, resident %ld -> %ld KiB\n", before.heap_kib, after.heap_kib,
                before.resident_kib, after.resident_kib);
    EXPECT_LT(after.heap_kib - before.heap_kib, allowed_kib);
    EXPECT_LT(after.resident_kib - before.resident_kib, 8192);
  }

  // Each is a program that no cache has seen, and is launched.
  void expect_flat_over_builds(int count) {
    const Buffer x = make_buffer(sizeof(long));
    const long base = std::chrono::system_clock::now().time_since_epoch().count();
    expect_flat(count, 128, [&](int i) {
      run(build_kernel("kernel void k(global long* x) { *x = " + std::to_string(base + i) + "; }"), {{1}}, x);
      ASSERT_EQ(download<long>(x).front(), base + i);
    });
  }
};

TEST_F(FlatMemoryTest, AMillionLaunches) {
  constexpr int launches = 1'000'000;
  const Kernel kernel = build_kernel(increment_source);
  const Buffer x = make_buffer(64 * sizeof(int));
  set_arguments(kernel, x);
  // The allowance is for the threads' caches of free blocks. One block lost per launch would be thirty times
  // that.
  expect_flat(launches / 100, 1024, [&](int) {
    const size_t size = 64;
    for (int i = 0; i < 100; ++i) {
      Event done;
      check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &size, nullptr, 0, nullptr, done.address()));
    }
    check(clFinish(queue));
  });
  EXPECT_EQ(download<int>(x), std::vector<int>(64, launches));
}

TEST_F(FlatMemoryTest, ReleasedBuffersAreKeptOnlyUpToALimit) {
  const std::vector<char> bytes(24 << 20, 1);
  const Usage before = usage();
  {
    std::array<Buffer, 16> buffers;
    for (Buffer& buffer : buffers) buffer = upload(bytes);
    EXPECT_GT(usage().resident_kib - before.resident_kib, 256 << 10);
  }
  EXPECT_LT(usage().resident_kib - before.resident_kib, 128 << 10);
}

TEST_F(FlatMemoryTest, BuildsThatAreStoppedAtALimit) {
  std::string sum = "int f(int x) { return x";
  for (int i = 0; i < 40'000; ++i) sum += "+1";
  std::string wide = "#define F(x)";
  for (int i = 0; i < 20'000; ++i) wide += " x";
  const std::string sources[] = {sum, "int x = " + std::string(100'000, '!'), wide + "\nF(F(F(F(x))))"};
  expect_flat(30, 128, [&](int i) { EXPECT_ANY_THROW(build(sources[i % 3])); });
}

TEST_F(FlatMemoryTest, AThousandBuilds) { expect_flat_over_builds(1000); }

}  // namespace
}  // namespace tandem::test
