// The pthread device, with four compute units.
#include <sched.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <set>

#include "runtime/helpers.hpp"

namespace tandem::test {
namespace {

using Device = Owned<cl_device_id, clReleaseDevice>;

class PoolTest : public OpenClTest {
 protected:
  std::vector<Device> partition(cl_device_id whole, const std::vector<cl_device_partition_property>& how) {
    cl_uint count = 0;
    check(clCreateSubDevices(whole, how.data(), 0, nullptr, &count));
    std::vector<cl_device_id> handles(count);
    check(clCreateSubDevices(whole, how.data(), count, handles.data(), nullptr));
    return {handles.begin(), handles.end()};
  }
};

cl_uint units_of(cl_device_id device) {
  return info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

// One letter for each worker: S if it sleeps.
std::string worker_states() {
  const std::string name = "(tandem-worker) ";
  std::string states;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string line;
    std::getline(std::ifstream(task.path() / "stat"), line);
    if (const size_t at = line.find(name); at != std::string::npos) states += line[at + name.size()];
  }
  return states;
}

// Each group waits for all the others, so it ends only if every unit has a thread.
TEST_F(PoolTest, AllUnitsWorkAtOnceWithOrWithoutAWaitingThread) {
  const Kernel kernel = build_kernel(R"(
      kernel void meet(volatile global int* x) {
        x[1 + get_group_id(0)] = 1;
        atomic_inc(x);
        while (atomic_add(x, 0) < get_num_groups(0)) {}
      })");
  for (const bool waits : {true, false}) {
    const Buffer x = upload(std::vector<int>(5));
    set_arguments(kernel, x);
    const Event event = enqueue(kernel, {{4}, {1}});
    if (!waits) ASSERT_TRUE(eventually([&] { return status_of(event) == CL_COMPLETE; }));
    EXPECT_EQ(download<int>(x), (std::vector{4, 1, 1, 1, 1}));
  }
}

TEST_F(PoolTest, GroupsMeetAfterLaunchesThatWereShort) {
  const Kernel kernel = build_kernel(R"(
      kernel void meet(volatile global int* x) {
        atomic_inc(x);
        while (atomic_add(x, 0) < get_num_groups(0)) {}
      })");
  const Buffer x = make_buffer(sizeof(int));
  set_arguments(kernel, x);
  for (int round = 1; round <= 60; ++round) {
    const int start = round % 10 == 0 ? 0 : 4;
    fill(queue, x, start, 0, 1);
    const Event event = enqueue(kernel, {{4}, {1}});
    if (round % 20 == 0) ASSERT_TRUE(eventually([&] { return status_of(event) == CL_COMPLETE; }));
    ASSERT_EQ(download<int>(x)[0], start + 4);
  }
}

TEST_F(PoolTest, LaunchesWhoseGroupsMeetDoNotSplitTheUnitsBetweenThem) {
  const Program program = build(R"(
      kernel void meet(volatile global int* x, int wanted) {
        atomic_inc(x);
        while (atomic_add(x, 0) < wanted) {}
      })");
  const auto launch = [&] {
    const Queue own = make_queue();
    const Kernel kernel = make_kernel(program, "meet");
    const Buffer x = make_buffer(sizeof(int));
    for (int round = 1; round <= 20; ++round) {
      set_arguments(kernel, x, 4 * round);
      enqueue(kernel, {{4}, {1}}, {}, own);
      check(clFinish(own));
    }
    EXPECT_EQ(download<int>(x, own)[0], 80);
  };
  const std::jthread threads[] = {std::jthread(launch), std::jthread(launch), std::jthread(launch)};
}

// The first group ends only when all the others have, those of its own share too.
TEST_F(PoolTest, OthersTakeOverTheShareOfABusyThread) {
  const Kernel kernel = build_kernel(R"(
      kernel void straggle(volatile global int* x) {
        if (get_group_id(0) == 0) while (atomic_add(x, 0) < get_num_groups(0) - 1) {}
        atomic_inc(x);
      })");
  const Buffer x = upload(std::vector{0});
  run(kernel, {{1000}, {1}}, x);
  EXPECT_EQ(download<int>(x)[0], 1000);
}

TEST_F(PoolTest, ALaunchThatWasCheapWithOtherArgumentsDoesNotBlockTheCaller) {
  const Kernel kernel = build_kernel(
      "kernel void await(volatile global int* flag, int wanted) { while (atomic_add(flag, 0) < wanted) {} }");
  std::atomic<int> flag{0};
  const Buffer shared = make_buffer(sizeof flag, CL_MEM_USE_HOST_PTR, &flag);
  for (int i = 0; i < 10; ++i) run(kernel, {{1}}, shared, 0);
  set_arguments(kernel, shared, 1);
  const Event event = enqueue(kernel, {{1}});
  EXPECT_GT(status_of(event), CL_COMPLETE);
  flag = 1;
  check(clFinish(queue));
}

TEST_F(PoolTest, AWaitingThreadDoesNotPickUpAnotherQueuesWork) {
  std::atomic<bool> released{false};
  std::atomic<bool>* pointer = &released;
  const auto block = [](void* argument) {
    while (!**static_cast<std::atomic<bool>**>(argument)) std::this_thread::yield();
  };
  const Queue other = make_queue();
  check(clEnqueueNativeKernel(other, block, static_cast<void*>(&pointer), sizeof(void*), 0, nullptr, nullptr,
                              0, nullptr, nullptr));
  const Buffer big = make_buffer(4 << 20);
  fill(queue, big, 5, 0, 1 << 20);
  EXPECT_EQ(download<int>(big).back(), 5);
  released = true;
  check(clFinish(other));
}

TEST_F(PoolTest, ALargeBufferIsMadeWhetherOrNotTheWorkersAreFree) {
  std::vector<int> contents(1 << 20);
  std::iota(contents.begin(), contents.end(), 0);
  const auto create_copy = [&] {
    return Buffer(create(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, contents.size() * sizeof(int),
                         contents.data()));
  };
  EXPECT_EQ(download<int>(create_copy()), contents);

  std::atomic<int> flag{0};
  const Buffer shared = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, sizeof flag, &flag);
  const Kernel kernel =
      build_kernel("kernel void hold(volatile global int* x) { while (!*x && get_group_id(0) < 4) {} }");
  set_arguments(kernel, shared);
  const Event held = enqueue(kernel, {{4}, {1}});
  const Buffer meanwhile = create_copy();
  flag = 1;
  EXPECT_EQ(download<int>(meanwhile), contents);
}

TEST_F(PoolTest, EachWorkerStaysInItsSocket) {
  cpu_set_t allowed;
  ASSERT_EQ(sched_getaffinity(0, sizeof allowed, &allowed), 0);
  if (!std::getenv("HWLOC_SYNTHETIC") || !CPU_ISSET(0, &allowed) || !CPU_ISSET(1, &allowed))
    GTEST_SKIP() << "HWLOC_SYNTHETIC must put processors 0 and 1 into two sockets";
  const Buffer big = make_buffer(64 << 20);
  EXPECT_TRUE(eventually([&] {
    const Event event = fill(queue, big, 1, 0, 16 << 20);
    while (status_of(event) > CL_COMPLETE) std::this_thread::yield();
    std::multiset<std::string> masks;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
      std::string status;
      std::getline(std::ifstream(task.path() / "status"), status, '\0');
      const std::string key = "Cpus_allowed_list:\t";
      const size_t start = status.find(key) + key.size();
      if (status.starts_with("Name:\ttandem-worker"))
        masks.insert(status.substr(start, status.find('\n', start) - start));
    }
    return masks.contains("0") && masks.contains("1") && masks.count("0") + masks.count("1") == masks.size();
  }));
}

TEST_F(PoolTest, IdleWorkersSleep) {
  const Event event = fill(queue, make_buffer(16 << 20), 1, 0, 4 << 20);
  ASSERT_TRUE(eventually([&] { return status_of(event) == CL_COMPLETE; }));
  EXPECT_TRUE(eventually([] {
    const std::string states = worker_states();
    return !states.empty() && states.find_first_not_of('S') == std::string::npos;
  }));
}

TEST_F(PoolTest, PartitionsEquallyAndByCounts) {
  ASSERT_EQ(units_of(device), 4U);
  EXPECT_EQ(partition(device, {CL_DEVICE_PARTITION_EQUALLY, 3, 0}).size(), 1U);
  const auto parts = partition(device, {CL_DEVICE_PARTITION_BY_COUNTS, 1, 3, 0, 0});
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(units_of(parts[1]), 3U);
  EXPECT_EQ(info<cl_device_id>(clGetDeviceInfo, parts[1], CL_DEVICE_PARENT_DEVICE), device);
  EXPECT_EQ(partition(parts[1], {CL_DEVICE_PARTITION_EQUALLY, 1, 0}).size(), 3U);

  const cl_device_partition_property whole[] = {CL_DEVICE_PARTITION_EQUALLY, 4, 0};
  EXPECT_EQ(clCreateSubDevices(device, whole, 0, nullptr, nullptr), CL_DEVICE_PARTITION_FAILED);
  const cl_device_partition_property too_many[] = {CL_DEVICE_PARTITION_BY_COUNTS, 3, 2, 0, 0};
  EXPECT_EQ(clCreateSubDevices(device, too_many, 0, nullptr, nullptr), CL_INVALID_DEVICE_PARTITION_COUNT);
}

TEST_F(PoolTest, EveryListedAffinityDomainSharesOutAllUnits) {
  const auto listed =
      info<cl_device_affinity_domain>(clGetDeviceInfo, device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
  for (cl_device_partition_property domain = 1; domain <= CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
       domain *= 2) {
    const std::vector<cl_device_partition_property> how{CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, domain, 0};
    if (!(listed & domain)) {
      EXPECT_EQ(clCreateSubDevices(device, how.data(), 0, nullptr, nullptr), CL_INVALID_VALUE);
      continue;
    }
    cl_uint units = 0;
    for (const Device& part : partition(device, how)) units += units_of(part);
    EXPECT_EQ(units, 4U);
  }
}

TEST_F(PoolTest, ABuildForADeviceCoversItsSubDevicesInTheContext) {
  const auto parts = partition(device, {CL_DEVICE_PARTITION_EQUALLY, 2, 0});
  const cl_device_id members[] = {parts[0], device};
  const Context both = create(clCreateContext, nullptr, 2, members, nullptr, nullptr);
  const char* source = increment_source;
  const Program program = create(clCreateProgramWithSource, both, 1, &source, nullptr);
  check(clBuildProgram(program, 1, &device, nullptr, nullptr, nullptr));
  EXPECT_EQ(info<cl_build_status>(clGetProgramBuildInfo, program, parts[0], CL_PROGRAM_BUILD_STATUS),
            CL_BUILD_SUCCESS);
}

TEST_F(PoolTest, SubDevicesRunTheirParentsProgramsAndTakeTheirWorkersWithThem) {
  constexpr size_t size = 1 << 20;
  const Kernel kernel = build_kernel(increment_source);
  const Buffer counts = upload(std::vector<int>(size));
  set_arguments(kernel, counts);
  for (int round = 0; round < 5; ++round) {
    for (const Device& part : partition(device, {CL_DEVICE_PARTITION_EQUALLY, 2, 0})) {
      check(clWaitForEvents(1, enqueue(kernel, {{size}}, {}, make_queue(0, part)).address()));
    }
  }
  EXPECT_TRUE(download<int>(counts) == std::vector<int>(size, 10));
  EXPECT_TRUE(eventually([] { return worker_states().size() <= 4; }));
}

}  // namespace
}  // namespace tandem::test
