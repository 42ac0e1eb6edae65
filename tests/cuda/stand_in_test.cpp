// What the driver asks of libcuda, as the stand-in sees it.
#include <gmock/gmock.h>

#include "cuda/cuda_test.hpp"
#include "cuda/stand_in/controls.hpp"
#include "support/scratch_folder.hpp"

namespace tandem::test {
namespace {

// The calls of one function from here on.
class Calls {
 public:
  explicit Calls(const char* symbol) : symbol_(symbol), before_(stand_in_calls(symbol)) {}
  size_t count() const { return stand_in_calls(symbol_) - before_; }

 private:
  const char* symbol_;
  size_t before_;
};

struct Hold {
  Hold() { stand_in_hold(true); }
  Hold(const Hold&) = delete;
  ~Hold() { stand_in_hold(false); }
};

class StandInTest : public CudaTest {
 protected:
  // The buffer is then on the GPU, and the code loaded.
  StandInTest() { run(kernel, {{1}}); }

  const Buffer x = make_buffer(sizeof(int));
  const Kernel kernel = incrementing(x);
};

TEST_F(StandInTest, LaunchesFollowEachOtherIntoTheStream) {
  const Calls launches("cuLaunchKernel");
  const Calls marks("cuStreamWriteValue32_v2");
  Event last;
  {
    const Hold hold;
    for (int i = 0; i < 20; ++i) launch(kernel, 1);
    EXPECT_LE(marks.count(), 1);
    last = enqueue(kernel, {{1}}, {enqueue(kernel, {{1}})});
    EXPECT_EQ(launches.count(), 22);
    EXPECT_THAT(marks.count(), testing::AnyOf(1, 2, 3));
    EXPECT_GT(status_of(last), CL_COMPLETE);
  }
  EXPECT_EQ(download<int>(x)[0], 23);
}

TEST_F(StandInTest, EnqueueingNeverWaitsForTheGpu) {
  const Calls launches("cuLaunchKernel");
  int early = 0;
  {
    const Hold hold;
    for (int i = 0; i < 2000; ++i) launch(kernel, 1);
    check(clEnqueueReadBuffer(queue, x, CL_FALSE, 0, sizeof early, &early, 0, nullptr, nullptr));
    launch(kernel, 1);
    EXPECT_LT(launches.count(), 1000);
  }
  EXPECT_EQ(download<int>(x)[0], 2002);
  EXPECT_EQ(early, 2001);
}

// The stand-in cannot run a kernel that computes with floats.
TEST_F(StandInTest, AFailureReachesWhatFollowedItIntoTheStream) {
  const Buffer y = make_buffer(sizeof(int));
  const Buffer z = make_buffer(sizeof(int));
  const Kernel on_y = incrementing(y);
  const Kernel on_z = incrementing(z);
  const Kernel refused = build_kernel("kernel void k(global float* x) { *x *= 3; }");
  set_arguments(refused, x);
  run(on_y, {{1}});
  run(on_z, {{1}});
  Event reader;
  Event waiter;
  Event bystander;
  {
    const Hold hold;
    launch(kernel, 1);
    const Event failing = enqueue(refused, {{1}});
    reader = enqueue(kernel, {{1}});
    waiter = enqueue(on_y, {{1}}, {failing});
    bystander = enqueue(on_z, {{1}});
  }
  EXPECT_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(status_of(reader), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(status_of(waiter), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(status_of(bystander), CL_COMPLETE);
  EXPECT_EQ(download<int>(z)[0], 2);
  EXPECT_THROW(download<int>(y), std::runtime_error);

  fill(queue, x, 7, 0, 1);
  launch(kernel, 1);
  EXPECT_EQ(download<int>(x)[0], 8);
}

TEST_F(StandInTest, ACommandBufferIsOneGraph) {
  CommandBuffer commands(queue);
  for (int i = 0; i < 100; ++i) check(commands.launch(kernel, 1));
  check(commands.finalize());
  const Calls launches("cuLaunchKernel");
  const Calls replays("cuGraphLaunch");
  for (int i = 0; i < 3; ++i) check(commands.replay());
  EXPECT_EQ(download<int>(x)[0], 301);
  EXPECT_EQ(launches.count(), 100);
  EXPECT_EQ(replays.count(), 3);
}

TEST_F(StandInTest, ARepeatedLaunchIsAGraph) {
  for (int i = 0; i < 50; ++i) launch(kernel, 1);
  const Calls launches("cuLaunchKernel");
  const Calls graphs("cuGraphCreate");
  for (int i = 0; i < 50; ++i) launch(kernel, 1);
  EXPECT_EQ(download<int>(x)[0], 101);
  EXPECT_EQ(launches.count(), 0);
  EXPECT_EQ(graphs.count(), 0);
}

TEST_F(StandInTest, AMarkerKeepsItsPlaceAndHoldsNothingUp) {
  const Calls launches("cuLaunchKernel");
  Event marker;
  {
    const Hold hold;
    launch(kernel, 1);
    check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, marker.address()));
    launch(kernel, 1);
    EXPECT_EQ(launches.count(), 2);
    EXPECT_GT(status_of(marker), CL_COMPLETE);
  }
  check(clWaitForEvents(1, marker.address()));
}

TEST_F(StandInTest, OnlyACommandWithAnEventIsTimed) {
  const Queue profiled = make_queue(CL_QUEUE_PROFILING_ENABLE);
  const Calls times("cuEventRecord");
  const size_t items = 1;
  for (int i = 0; i < 10; ++i)
    check(clEnqueueNDRangeKernel(profiled, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
  enqueue(kernel, {{1}}, {}, profiled);
  check(clFinish(profiled));
  EXPECT_THAT(times.count(), testing::AnyOf(2, 3));  // perhaps one for the start of the others
}

TEST_F(StandInTest, ABufferIsPinnedAtItsSecondMap) {
  constexpr size_t bytes = 1 << 20;
  const Buffer large = make_buffer(bytes);
  const Calls pins("cuMemHostRegister_v2");
  for (const size_t expected : {0, 1, 1}) {
    run(kernel, {{1}}, large);
    void* mapped =
        create(clEnqueueMapBuffer, queue, large, CL_TRUE, CL_MAP_READ, 0, bytes, 0, nullptr, nullptr);
    check(clEnqueueUnmapMemObject(queue, large, mapped, 0, nullptr, nullptr));
    EXPECT_EQ(pins.count(), expected);
  }
}

TEST_F(StandInTest, TemporaryBuffersShareOneAllocation) {
  const Calls allocations("cuMemAlloc_v2");
  for (int i = 0; i < 10; ++i) {
    const Buffer temporary = make_buffer(12345 * sizeof(int));
    run(kernel, {{1}}, temporary);
    EXPECT_EQ(download<int>(temporary)[0], 1);
  }
  EXPECT_EQ(allocations.count(), 1);
}

TEST_F(StandInTest, ABufferForTheHostIsPinnedWhileItLives) {
  const Calls pins("cuMemHostRegister_v2");
  const Calls releases("cuMemHostUnregister");
  {
    const Buffer pinned = make_buffer(100, CL_MEM_ALLOC_HOST_PTR);
    const Buffer neighbour = make_buffer(100, CL_MEM_ALLOC_HOST_PTR);
    EXPECT_EQ(pins.count(), 2);
  }
  EXPECT_EQ(releases.count(), 2);
}

TEST_F(StandInTest, TheCacheSparesTheAssembler) {
  const Calls assemblies("cuLinkCreate_v2");
  const Calls loads("cuModuleLoadData");
  run(incrementing(x), {{1}});
  EXPECT_EQ(loads.count(), 1);
  EXPECT_EQ(assemblies.count(), 0);
}

TEST_F(StandInTest, OneBinaryServesBothDevices) {
  const ScratchFolder folder;
  const std::string source =
      folder.write("k.cl", "kernel void k(global int* x) { x[get_global_id(0)] *= 7; }");
  const std::string output = folder / "k.bin";
  const std::string command = TANDEM_CC " -t sm_80 -t native '" + source + "' -o '" + output + "'";
  ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)
  const std::string binary = read_file(output);
  EXPECT_THAT(binary, testing::HasSubstr(".target sm_80"));

  const size_t sizes[] = {binary.size(), binary.size()};
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const unsigned char* binaries[] = {bytes, bytes};
  const Program program =
      create(clCreateProgramWithBinary, context, 2, devices.data(), sizes, binaries, nullptr);
  check(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  const Kernel stored = make_kernel(program, "k");
  run(stored, {{1}}, x);
  const Queue on_cpu = make_queue(0, devices.at(1));
  enqueue(stored, {{1}}, {}, on_cpu);
  EXPECT_EQ(download<int>(x, on_cpu)[0], 49);
}

TEST_F(StandInTest, SubGroupsAreWarpsAtMost) {
  const size_t group = 100;
  EXPECT_EQ(info<size_t>(clGetKernelSubGroupInfo, kernel, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                         sizeof group, &group),
            4);
  EXPECT_THAT(
      [&] { build("__attribute__((intel_reqd_sub_group_size(64))) kernel void k() {}"); },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("those of the GPU have at most 32")));
}

[[noreturn]] void count_devices() {
  cl_platform_id platform = nullptr;
  cl_uint count = 0;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  std::exit(static_cast<int>(count + 10 * stand_in_calls("cuDevicePrimaryCtxRetain")));
}

TEST(CudaStartTest, ListingDevicesMakesNoContext) {
  const Setting one_more("POCL_DEVICES", "cuda cuda");
  EXPECT_EXIT(count_devices(), testing::ExitedWithCode(1), "^tandem: no cuda device: [^\n]* shows 1\n$");
}

TEST(CudaStartTest, WithoutAGpuOneLineSaysWhy) {
  const Setting devices("POCL_DEVICES", "cuda pthread");
  const Setting no_gpu("STAND_IN_MEMORY", "0");
  EXPECT_EXIT(count_devices(), testing::ExitedWithCode(1),
              "^tandem: no cuda device: NVIDIA's driver does not start: no device\n$");
}

}  // namespace
}  // namespace tandem::test
