#include <algorithm>
#include <atomic>

#include "runtime/helpers.hpp"

// After the fixture, which selects the version.
#include <CL/cl_gl.h>

namespace tandem::test {
namespace {

using PlatformTest = OpenClTest;

TEST_F(PlatformTest, NamesItselfAndItsDevice) {
  EXPECT_EQ(info_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME), "Tandem");
  EXPECT_TRUE(info_text(clGetDeviceInfo, device, CL_DEVICE_VERSION).starts_with("OpenCL 3.1 "));
  EXPECT_TRUE(info_text(clGetDeviceInfo, device, CL_DEVICE_NAME).starts_with(std::getenv("POCL_DEVICES")));
}

TEST_F(PlatformTest, FillsEverySlotOfTheDispatchTable) {
  constexpr size_t slots = 150;  // as of OpenCL 3.1
  const auto* table = *reinterpret_cast<void* const* const*>(platform);
  for (size_t slot = 0; slot < slots; ++slot) EXPECT_NE(table[slot], nullptr) << slot;
}

TEST_F(PlatformTest, RefusesBadQueries) {
  char small[2];
  EXPECT_EQ(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof small, small, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetDeviceInfo(device, 0, 0, nullptr, nullptr), CL_INVALID_VALUE);
  cl_uint count = 1;
  EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, nullptr, &count), CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(count, 0U);
  EXPECT_EQ(clGetDeviceIDs(platform, 0, 0, nullptr, &count), CL_INVALID_DEVICE_TYPE);
}

TEST_F(PlatformTest, RefusesAHandleOfAnotherKind) {
  EXPECT_EQ(clFinish(reinterpret_cast<cl_command_queue>(context.get())), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(clRetainMemObject(reinterpret_cast<cl_mem>(queue.get())), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clReleaseEvent(reinterpret_cast<cl_event>(device)), CL_INVALID_EVENT);
}

TEST_F(PlatformTest, RefusesWhatIsAbsent) {
  EXPECT_EQ(creation_error(clCreateFromGLBuffer, context, 0, 1), CL_INVALID_OPERATION);
}

TEST_F(PlatformTest, KernelsSeeTheExtensionsThatTheDeviceLists) {
  std::string source = "kernel void k() {}\n";
  for (const std::string name : {"cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_gl_msaa_sharing"}) {
    const bool listed =
        info_text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
    source += (listed ? "#ifndef " : "#ifdef ") + name + "\n#error " + name + "\n#endif\n";
  }
  EXPECT_NO_THROW(build(source));
}

TEST_F(PlatformTest, AContextOutlivesTheUsersLastReferenceWhileInUse) {
  cl_context own = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  std::atomic<bool> destroyed{false};
  check(clSetContextDestructorCallback(
      own, [](cl_context, void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; }, &destroyed));
  Buffer buffer = create(clCreateBuffer, own, 0, 4, nullptr);
  check(clReleaseContext(own));
  EXPECT_EQ(clReleaseContext(own), CL_INVALID_CONTEXT);
  EXPECT_FALSE(destroyed);
  buffer = Buffer();
  EXPECT_TRUE(eventually([&] { return destroyed.load(); }));
}

TEST_F(PlatformTest, HostTimerAndProfilingShareAClock) {
  const Queue profiled = make_queue(CL_QUEUE_PROFILING_ENABLE);
  std::vector<cl_ulong> times(1);
  check(clGetHostTimer(device, times.data()));
  const Event event = fill(profiled, make_buffer(4 << 20), 1, 0, 1 << 20);
  check(clFinish(profiled));
  for (const cl_profiling_info name : {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT,
                                       CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END}) {
    times.push_back(info<cl_ulong>(clGetEventProfilingInfo, event, name));
  }
  check(clGetHostTimer(device, &times.emplace_back()));
  EXPECT_TRUE(std::is_sorted(times.begin(), times.end()));
  EXPECT_LT(times[3], times[4]);
}

}  // namespace
}  // namespace tandem::test
