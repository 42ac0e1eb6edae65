// The example driver beside the CPU. POCL_DEVICES names it three times, the third without parameters.
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <random>

#include "runtime/command_buffers.hpp"

namespace tandem::test {
namespace {

constexpr size_t words = 1024;
constexpr cl_ulong bytes = words * sizeof(int);

class ExampleDriverTest : public OpenClTest {
 protected:
  using Traffic = std::pair<cl_ulong, cl_ulong>;

  // Bytes into and out of the first device since the last call.
  Traffic traffic() {
    Event event = fill(queue, probe_, 0, 0, 1);
    check(clWaitForEvents(1, event.address()));
    const Traffic total{info<cl_ulong>(clGetEventInfo, event, 0x7F00),
                        info<cl_ulong>(clGetEventInfo, event, 0x7F01)};
    const Traffic before = std::exchange(total_, total);
    return {total.first - before.first, total.second - before.second};
  }

  void SetUp() override {
    ASSERT_EQ(devices.size(), 3U);
    cpu = make_queue(0, devices[1]);
    second = make_queue(0, devices[2]);
    const cl_device_id accelerators[] = {devices[0], devices[2]};
    negate = make_kernel(
        Program(create(clCreateProgramWithBuiltInKernels, context, 2, accelerators, "negate")), "negate");
    traffic();
  }

  Queue cpu;
  Queue second;
  Kernel negate;

 private:
  Buffer probe_ = make_buffer(4);
  Traffic total_;
};

std::vector<int> negated(std::vector<int> values) {
  for (int& value : values) value = -value;
  return values;
}

TEST(ExampleDriver, EachMissingDeviceGetsOneLine) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto list = [] {
    cl_platform_id platform = nullptr;
    cl_uint count = 0;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    _exit(static_cast<int>(count));
  };
  EXPECT_EXIT(list(), testing::ExitedWithCode(3),
              "^tandem: no unheard_of device: [^\n]*\n"
              "tandem: no example device: set POCL_EXAMPLE2_PARAMETERS[^\n]*\n$");
}

TEST_F(ExampleDriverTest, DevicesComeInTheOrderGivenWithTheirOwnExtensions) {
  EXPECT_EQ(info_text(clGetDeviceInfo, devices[0], CL_DEVICE_NAME), "example 0");
  EXPECT_TRUE(info_text(clGetDeviceInfo, devices[1], CL_DEVICE_NAME).starts_with("pthread"));
  EXPECT_EQ(info_text(clGetDeviceInfo, devices[2], CL_DEVICE_NAME), "example 1");
  const std::string extensions = info_text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  EXPECT_TRUE(extensions.starts_with("cl_khr_icd") &&
              extensions.find("cl_example_traffic") != std::string::npos);
  EXPECT_TRUE(info_text(clGetDeviceInfo, device, CL_DEVICE_VERSION).starts_with("OpenCL 3.0 "));
  EXPECT_ANY_THROW(CommandBuffer{queue});
}

TEST_F(ExampleDriverTest, ChainedKernelsKeepTheirDataOnTheDevice) {
  const Buffer in = upload(ascending(words));
  const Buffer middle = make_buffer(bytes);
  const Buffer out = make_buffer(bytes);
  run(negate, {{words}}, in, middle);
  run(negate, {{words}}, middle, out);
  run(negate, {{words}}, in, middle);
  EXPECT_EQ(traffic(), Traffic(bytes, 0));
  EXPECT_EQ(download<int>(out, cpu), ascending(words));
  EXPECT_EQ(download<int>(out, cpu), ascending(words));
  EXPECT_EQ(download<int>(in, cpu), ascending(words));
  EXPECT_EQ(traffic(), Traffic(0, bytes));
}

TEST_F(ExampleDriverTest, EachReplayOnTheCpuFetchesWhatTheDeviceWrote) {
  const Buffer in = upload(ascending(words));
  const Buffer out = make_buffer(bytes);
  const Buffer copied = make_buffer(bytes);
  CommandBuffer commands(cpu);
  check(commands.copy(out, copied, bytes));
  check(commands.fill(in, 7, words));
  check(commands.finalize());
  for (const std::vector<int>& expected : {negated(ascending(words)), std::vector<int>(words, -7)}) {
    run(negate, {{words}}, in, out);
    check(commands.replay());
    EXPECT_EQ(download<int>(copied, cpu), expected);
  }
}

TEST_F(ExampleDriverTest, MigrationsAreTraced) {
  const auto move_there_and_back = [&] {
    const Buffer in = upload(ascending(words));
    const Buffer out = make_buffer(bytes);
    run(negate, {{words}}, in, out);
    download<int>(out, cpu);
    _exit(0);
  };
  const Setting tracing("POCL_TRACING", "text");
  const Setting file("POCL_TRACING_OPT", "/dev/stderr");
  const std::string migration = "CQ 0 \\| migrate_mem_objects \\| complete [^\n]*size=4096";
  EXPECT_EXIT(move_there_and_back(), testing::ExitedWithCode(0), migration + ".*name=negate.*" + migration);
}

TEST_F(ExampleDriverTest, OnlyStaleBytesMove) {
  const Buffer in = upload(ascending(words));
  const Buffer out = make_buffer(bytes);
  run(negate, {{words}}, in, out);
  traffic();
  check(clWaitForEvents(1, fill(cpu, in, 7, 100, 3).address()));
  run(negate, {{words}}, in, out);
  EXPECT_EQ(download<int>(sub_buffer(out, 384, 32), cpu),
            (std::vector{-96, -97, -98, -99, -7, -7, -7, -103}));
  EXPECT_EQ(traffic(), Traffic(12, 32));
}

TEST_F(ExampleDriverTest, ACpuKernelMakesStaleWhatItChangesWhateverItDeclares) {
  const char* source =
      "kernel void k(global int* read, global const int* cast) { *(global int*)cast = read[5]; }";
  const Program program = create(clCreateProgramWithSource, context, 1, &source, nullptr);
  check(clBuildProgram(program, 1, &devices[1], nullptr, nullptr, nullptr));
  const Buffer read = upload(ascending(words));
  const Buffer written = upload(ascending(2));
  const Buffer out = make_buffer(bytes);
  run(negate, {{2}}, read, out);
  run(negate, {{2}}, written, out);
  traffic();

  const Kernel kernel = make_kernel(program, "k");
  set_arguments(kernel, read, written);
  check(clWaitForEvents(1, enqueue(kernel, {{1}}, {}, cpu).address()));
  run(negate, {{words}}, read, out);
  run(negate, {{2}}, written, out);
  EXPECT_EQ(traffic(), Traffic(8, 0));
  EXPECT_EQ(download<int>(out)[0], -5);
}

TEST_F(ExampleDriverTest, ItsOwnBackEndRunsSourceAndAWarmStartLoadsNoLlvm) {
  constexpr int width = 32;
  const Kernel kernel = build_kernel(R"(
      typedef struct { char tag; int value; } Pair;
      static int twice(int x) { return x + x; }
      kernel void mix(global Pair* out, global const int* in, int scale) {
        size_t i = get_global_id(1) * 32 + get_global_id(0);
        out[i].value = twice(in[i]) * scale - (uchar)in[i] + (char)i;
      })");
  const Buffer out = upload(std::vector<int>(2 * words));
  const Buffer in = upload(ascending(words));
  run(kernel, {{width, words / width}}, out, in, -3);
  std::vector<int> expected;
  for (const int i : ascending(words))
    expected.insert(expected.end(), {0, -6 * i - i % 256 + static_cast<int8_t>(i)});
  EXPECT_EQ(download<int>(out), expected);

  // Another process repeats all of the above.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exit_with_count = [] {
    std::ifstream maps("/proc/self/maps");
    int count = 0;
    for (std::string line; std::getline(maps, line);)
      count += line.find("libLLVM") != std::string::npos || line.ends_with("libtandem-compiler.so");
    _exit(count);
  };
  EXPECT_EXIT(exit_with_count(), testing::ExitedWithCode(0), "");
}

TEST_F(ExampleDriverTest, ABuildThatTheDriverRefusesFailsWithItsReason) {
  const char* source = "kernel void halve(global float* x) { *x /= 2; }";
  const Program program = create(clCreateProgramWithSource, context, 1, &source, nullptr);
  EXPECT_EQ(clBuildProgram(program, 1, &device, nullptr, nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  const std::string log = info_text(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
  EXPECT_NE(log.find("kernel halve: the example device cannot run types"), std::string::npos) << log;
}

TEST_F(ExampleDriverTest, WhatDoesNotFitStaysOnTheHost) {
  constexpr size_t many = 100'000;
  const Buffer buffer = upload(ascending(many));
  run(negate, {{many}}, buffer, buffer);
  EXPECT_TRUE(download<int>(buffer) == negated(ascending(many)));
  EXPECT_EQ(traffic(), Traffic(0, 0));
}

TEST_F(ExampleDriverTest, AFailedLaunchLosesItsOutputOnEveryDeviceUntilItIsWrittenAgain) {
  const Buffer in = upload(ascending(words));
  const Buffer out = upload(ascending(words));
  set_arguments(negate, in, out);
  enqueue(negate, {{words + 1}});
  EXPECT_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(download<int>(in), ascending(words));
  for (cl_command_queue on : {queue.get(), cpu.get(), second.get()}) EXPECT_ANY_THROW(download<int>(out, on));

  run(negate, {{words / 2}}, in, out);
  EXPECT_EQ(download<int>(sub_buffer(out, 0, bytes / 2)), negated(ascending(words / 2)));
  EXPECT_ANY_THROW(download<int>(out));
  run(negate, {{words}}, in, out);
  EXPECT_EQ(download<int>(out), negated(ascending(words)));
}

TEST_F(ExampleDriverTest, RandomCommandsOnAllDevicesAgreeWithAModel) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same commands every run
  const cl_command_queue queues[] = {queue, cpu, second};
  std::vector<int> model = ascending(words);
  const Buffer buffer = upload(model);
  for (int step = 0; step < 2000; ++step) {
    const size_t place = random() % 3;
    cl_command_queue on = queues[place];
    const size_t first = random() % (words / 32) * 32;
    const size_t count = 1 + random() % (words - first);
    const Buffer part = sub_buffer(buffer, first * sizeof(int), count * sizeof(int));
    const auto modelled = model.begin() + static_cast<ptrdiff_t>(first);
    const size_t action = random() % 4;
    if (action == 0) {
      fill(on, part, step, 0, count);
      std::fill_n(modelled, count, step);
    } else if (action == 1 && place != 1) {
      set_arguments(negate, part, part);
      enqueue(negate, {{count}}, {}, on);
      std::transform(modelled, modelled + count, modelled, std::negate());
    } else if (action == 2) {
      void* mapped = create(clEnqueueMapBuffer, on, part, CL_TRUE, CL_MAP_WRITE, 0, count * sizeof(int), 0,
                            nullptr, nullptr);
      ++*static_cast<int*>(mapped);
      ++*modelled;
      check(clEnqueueUnmapMemObject(on, part, mapped, 0, nullptr, nullptr));
    } else {
      ASSERT_TRUE(download<int>(part, on) == std::vector(modelled, modelled + count)) << step;
    }
    check(clFinish(on));
  }
}

}  // namespace
}  // namespace tandem::test
