// What holds on any GPU, the stand-in too, which runs only kernels on integers in global memory.
#include <gmock/gmock.h>
#include <sys/wait.h>

#include "cuda/cuda_test.hpp"

namespace tandem::test {
namespace {

using testing::Each;

TEST_F(CudaTest, TheBuiltInKernelDoubles) {
  const Program program = create(clCreateProgramWithBuiltInKernels, context, 1, &device, "double_u32");
  const Buffer in = upload(ascending(100));
  const Buffer out = make_buffer(100 * sizeof(int));
  run(make_kernel(program, "double_u32"), {{100}}, in, out);
  EXPECT_EQ(download<int>(out)[99], 198);
}

// Prime sizes, ranges that need several grids, and ones large enough for threads to run several work-items.
TEST_F(CudaTest, EachWorkItemRunsOnce) {
  const Kernel kernel = build_kernel(R"(kernel void k(global int* x, ulong first_x, ulong first_y) {
    size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1) - first_y;
    size_t i = row * get_global_size(0) + get_global_id(0) - first_x;
    x[i] += i + 1;
  })");
  const size_t many = 8192 * info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS) + 3;
  const Range ranges[] = {{{1, 1, 1}},
                          {{997, 1, 1}},
                          {{many, 1, 1}},
                          {{many / 7, 9, 1}},
                          {{5, 7, 70}},
                          {{16, 32, 1}, {8, 8, 1}},
                          {{33, 5, 1}, {}, {size_t{1} << 33, 9, 0}}};
  for (const Range& range : ranges) {
    const size_t count = range.global[0] * range.global[1] * range.global[2];
    const Buffer x = make_buffer((count + 300) * sizeof(int));
    run(kernel, range, x, range.offset.empty() ? 0 : range.offset[0],
        range.offset.empty() ? 0 : range.offset[1]);
    std::vector<int> expected = ascending(count, 1);
    expected.resize(count + 300);
    EXPECT_EQ(download<int>(x), expected) << count;
  }
}

TEST_F(CudaTest, GroupsAtTheEdgeAreSmaller) {
  const Kernel kernel = build_kernel(R"(kernel void k(global int4* x) {
    x[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        (int4)(get_group_id(0) * 100000 + get_group_id(1), get_local_size(0) * 100 + get_local_size(1),
               get_local_id(0) * 100 + get_local_id(1), get_num_groups(1) * 100 + get_enqueued_local_size(0));
  })",
                                     "-cl-std=CL3.0");
  for (const auto [width, height, across, down] : {std::array{21, 11, 8, 4}, std::array{1, 65540, 1, 1}}) {
    const Buffer x = make_buffer(width * height * sizeof(cl_int4));
    run(kernel, {{size_t(width), size_t(height)}, {size_t(across), size_t(down)}}, x);
    std::vector<int> expected;
    for (int i = 0; i < width * height; ++i) {
      const int column = i % width;
      const int row = i / width;
      expected.insert(expected.end(),
                      {column / across * 100000 + row / down,
                       std::min(across, width - column / across * across) * 100 +
                           std::min(down, height - row / down * down),
                       column % across * 100 + row % down, (height + down - 1) / down * 100 + across});
    }
    EXPECT_EQ(download<int>(x), expected);
  }
}

// Each replay of the kernel's graph has its own arguments, though hundreds are under way.
TEST_F(CudaTest, ALongBatchKeepsItsOrder) {
  const Kernel kernel = build_kernel("kernel void k(global uint* x, uint term) { *x = *x * 3 + term; }");
  const Buffer x = make_buffer(sizeof(cl_uint));
  constexpr cl_uint launches = 20'000;
  constexpr cl_uint between_reads = 1'500;
  std::vector<cl_uint> seen(launches / between_reads);
  std::vector<cl_uint> expected;
  cl_uint value = 0;
  for (cl_uint i = 1; i <= launches; ++i) {
    set_arguments(kernel, x, i);
    launch(kernel, 1);
    value = value * 3 + i;
    if (i % between_reads != 0) continue;
    check(clEnqueueReadBuffer(queue, x, expected.size() % 2, 0, sizeof value, &seen[expected.size()], 0,
                              nullptr, nullptr));
    expected.push_back(value);
  }
  EXPECT_EQ(download<cl_uint>(x)[0], value);
  EXPECT_EQ(seen, expected);
}

TEST_F(CudaTest, ARepeatedKernelFollowsItsRangeAndItsQueue) {
  const Buffer buffers[] = {make_buffer(3000 * sizeof(int)), make_buffer(3000 * sizeof(int))};
  const Queue second = make_queue();
  const Kernel kernel = incrementing(buffers[0]);
  std::vector<int> expected(3000);
  for (size_t round = 0; round < 200; ++round) {
    const size_t items = round < 50 ? 100 : round % 7 == 0 ? 3000 : 1 + round / 20 * 300;
    for (size_t i = 0; i < items; ++i) ++expected[i];
    for (const size_t side : {0, 1}) {
      set_arguments(kernel, buffers[side]);
      enqueue(kernel, {{items}}, {}, side ? second.get() : queue.get());
    }
  }
  EXPECT_EQ(download<int>(buffers[0]), expected);
  EXPECT_EQ(download<int>(buffers[1], second), expected);
}

// From the second on, maps are copies in the stream, and a large buffer is pinned.
TEST_F(CudaTest, RepeatedMapsShowAndTakeTheContents) {
  const Queue on_cpu = make_queue(0, devices.at(1));
  for (const size_t count : {10, 20'000, 50'000}) {
    const Buffer x = upload(ascending(count));
    const Kernel kernel = incrementing(x);
    std::vector<int> expected = ascending(count);
    for (size_t round = 0; round < 12; ++round) {
      const size_t first = round % 2 * 3;
      const cl_map_flags flags = round % 3 ? CL_MAP_READ | CL_MAP_WRITE : CL_MAP_READ;
      check(clFinish(queue));
      Event added = enqueue(kernel, {{count}}, {}, round == 7 ? on_cpu.get() : queue.get());
      for (int& value : expected) ++value;
      auto* mapped =
          static_cast<int*>(create(clEnqueueMapBuffer, queue, x, round % 4 != 0, flags, first * sizeof(int),
                                   (count - first) * sizeof(int), 1, added.address(), nullptr));
      check(clFinish(queue));
      EXPECT_TRUE(std::equal(expected.begin() + first, expected.end(), mapped)) << count << " " << round;
      if (flags & CL_MAP_WRITE) mapped[2] = expected[first + 2] *= 2;
      check(clEnqueueUnmapMemObject(queue, x, mapped, 0, nullptr, nullptr));
    }
    EXPECT_EQ(download<int>(x), expected);
    EXPECT_EQ(download<int>(x, on_cpu), expected);
  }
}

TEST_F(CudaTest, ADeepGroupIsRefused) {
  const Buffer x = make_buffer(4);
  const size_t size[] = {1, 1, 128};
  EXPECT_EQ(clEnqueueNDRangeKernel(queue, incrementing(x), 3, nullptr, size, size, 0, nullptr, nullptr),
            CL_INVALID_WORK_ITEM_SIZE);
}

// Each count has its own code, until there are too many.
TEST_F(CudaTest, ALoopFollowsItsArgument) {
  const Kernel kernel = build_kernel(R"(kernel void k(global const int* in, global int* out, int count) {
    int sum = 0;
    for (int i = 0; i < count; ++i) sum += in[i];
    out[get_global_id(0)] = sum;
  })");
  const Buffer in = upload(ascending(50));
  const Buffer out = make_buffer(3 * sizeof(int));
  for (const int count : {5, 0, 17, 5, 1, 50, 33, 17, 8}) {
    run(kernel, {{3}}, in, out, count);
    EXPECT_THAT(download<int>(out), Each(count * (count - 1) / 2));
  }
}

TEST_F(CudaTest, AStridedLoopKeepsItsRoundsWhenItsIndexWraps) {
  const Kernel kernel =
      build_kernel(R"(kernel void k(global const uint* in, global uint* out, uint stride, uint end) {
    uint sum = 0;
    for (uint i = get_global_id(0); i < end; i += stride) sum = 3 * sum + in[i & 63];
    out[get_global_id(0)] = sum;
  })");
  const Buffer in = upload(ascending<cl_uint>(64, 1));
  const Buffer out = make_buffer(40 * sizeof(cl_uint));
  for (const auto [stride, end] :
       {std::array{7U, 30U}, {1U, 39U}, {100U, 2000U}, {0x30000001U, 0xf0000000U}, {-1U, 20U}}) {
    run(kernel, {{40}}, in, out, stride, end);
    std::vector<cl_uint> expected(40);
    for (cl_uint id = 0; id < 40; ++id) {
      for (cl_uint i = id; i < end; i += stride) expected[id] = 3 * expected[id] + (i & 63) + 1;
    }
    EXPECT_EQ(download<cl_uint>(out), expected) << stride;
  }
}

TEST_F(CudaTest, OneBufferMayBeTwoArguments) {
  const Kernel kernel =
      build_kernel("kernel void k(global const int* a, global int* b) { b[1] = a[0] + 1; b[2] = a[1] + 1; }");
  const Buffer x = upload(std::vector{7, 0, 0});
  run(kernel, {{1}}, x, x);
  EXPECT_EQ(download<int>(x), (std::vector{7, 8, 9}));
}

TEST_F(CudaTest, ALongQueueRunsInOrder) {
  const Kernel kernel = build_kernel("kernel void k(global uint* x, uint step) { *x = *x * 3 + step; }");
  const Buffer x = make_buffer(sizeof(cl_uint));
  cl_uint expected = 0;
  std::vector<cl_uint> seen(30);
  std::vector<cl_uint> expected_seen;
  for (cl_uint step = 1; step <= 3000; ++step) {
    set_arguments(kernel, x, step);
    launch(kernel, 1);
    expected = expected * 3 + step;
    if (step % 100 != 0) continue;
    // The write takes what the read before it brings.
    cl_uint* place = &seen[expected_seen.size()];
    expected_seen.push_back(expected);
    check(clEnqueueReadBuffer(queue, x, CL_FALSE, 0, sizeof *place, place, 0, nullptr, nullptr));
    fill(queue, x, 0, 0, 1);
    check(clEnqueueWriteBuffer(queue, x, CL_FALSE, 0, sizeof *place, place, 0, nullptr, nullptr));
    if (step % 700 == 0) check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, nullptr));
  }
  EXPECT_EQ(download<cl_uint>(x)[0], expected);
  EXPECT_EQ(seen, expected_seen);
}

TEST_F(CudaTest, ACommandEndsThoughNobodyWaits) {
  const Buffer x = make_buffer(sizeof(int));
  const Kernel kernel = incrementing(x);
  for (int round = 0; round < 3; ++round) {
    const Event done = enqueue(kernel, {{1}});
    EXPECT_TRUE(eventually([&] { return status_of(done) == CL_COMPLETE; }));
    std::this_thread::sleep_for(std::chrono::milliseconds(30));  // until the stream's thread sleeps
  }
}

TEST_F(CudaTest, ACancelledCommandLeavesTheOthers) {
  const Buffer x = make_buffer(sizeof(int));
  const Kernel kernel = incrementing(x);
  const Event gate = create(clCreateUserEvent, context);
  const Event first = enqueue(kernel, {{1}});
  const Event cancelled = enqueue(kernel, {{1}}, {gate});
  const Event follower = enqueue(kernel, {{1}}, {cancelled});
  const Event last = enqueue(kernel, {{1}}, {first});
  check(clSetUserEventStatus(gate, -1));
  EXPECT_EQ(download<int>(x)[0], 2);
  EXPECT_LT(status_of(follower), 0);
}

TEST_F(CudaTest, BuffersMoveBetweenTheDevices) {
  const Buffer x = upload(ascending(1000));
  const Kernel kernel = incrementing(x);
  const Queue on_cpu = make_queue(0, devices.at(1));
  const Queue second = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Event last = enqueue(kernel, {{1000}});
  for (int round = 0; round < 3; ++round) {
    for (cl_command_queue each : {on_cpu.get(), queue.get(), queue.get(), second.get()})
      last = enqueue(kernel, {{1000}}, {last}, each);
  }
  check(clWaitForEvents(1, last.address()));
  EXPECT_EQ(download<int>(x, on_cpu), ascending(1000, 13));
}

TEST_F(CudaTest, TransfersOfEverySizeArriveWhole) {
  constexpr size_t small = (64 << 10) / 4;
  for (const size_t count :
       {size_t{1}, small - 1, small, (size_t{2} << 20) / 4, (size_t{21} << 20) / 4 + 3}) {
    const std::vector<int> values = ascending(count, 5);
    const Buffer x = make_buffer((count + 1) * sizeof(int));
    check(clEnqueueWriteBuffer(queue, x, CL_FALSE, sizeof(int), count * sizeof(int), values.data(), 0,
                               nullptr, nullptr));
    fill(queue, x, 4, 0, 1);
    EXPECT_EQ(download<int>(x), ascending(count + 1, 4));
  }
}

TEST_F(CudaTest, FillsOfEveryPatternStayInTheirRange) {
  const std::vector<uint8_t> pattern = ascending<uint8_t>(128, 1);
  for (size_t size = 1; size <= pattern.size(); size *= 2) {
    const Buffer x = make_buffer(13 * size);
    check(clEnqueueFillBuffer(queue, x, pattern.data(), size, size, 11 * size, 0, nullptr, nullptr));
    std::vector<uint8_t> expected(13 * size);
    for (size_t i = size; i < 12 * size; ++i) expected[i] = pattern[i % size];
    EXPECT_EQ(download<uint8_t>(x), expected) << size;
  }
}

TEST_F(CudaTest, ABoxOfAnImageIsFilledAndCopied) {
  const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
  const cl_image_desc shape{
      .image_type = CL_MEM_OBJECT_IMAGE3D, .image_width = 5, .image_height = 6, .image_depth = 30};
  const Buffer image = create(clCreateImage, context, CL_MEM_READ_WRITE, &format, &shape, nullptr);
  const Buffer x = make_buffer(sizeof(cl_int4) * 5 * 6 * 30);
  const int colour[] = {1, 2, 3, 4};
  const size_t origin[] = {1, 2, 3};
  const size_t box[] = {3, 3, 21};
  check(clEnqueueFillImage(queue, image, colour, origin, box, 0, nullptr, nullptr));
  const size_t corner[] = {0, 0, 0};
  const size_t whole[] = {5, 6, 30};
  check(clEnqueueCopyImageToBuffer(queue, image, x, corner, whole, 0, 0, nullptr, nullptr));
  const std::vector<int> channels = download<int>(x);
  for (size_t i = 0; i < channels.size(); ++i) {
    const bool is_inside = i / 4 % 5 - 1 < 3 && i / 20 % 6 - 2 < 3 && i / 120 - 3 < 21;
    ASSERT_EQ(channels[i], is_inside ? colour[i % 4] : 0) << i;
  }
}

TEST_F(CudaTest, AReplaySeesWhatHappenedSinceTheLast) {
  const Buffer x = upload(ascending(64));
  const Buffer copy = make_buffer(64 * sizeof(int));
  const Kernel kernel = incrementing(x);
  CommandBuffer commands(queue);
  for (int i = 0; i < 10; ++i) check(commands.launch(kernel, 64));
  check(commands.copy(x, copy, 64 * sizeof(int)));
  check(commands.fill(copy, -1, 1));
  check(commands.finalize());
  check(commands.replay());
  check(commands.replay());
  check(clFinish(queue));
  check(clWaitForEvents(1, enqueue(kernel, {{64}}, {}, make_queue(0, devices.at(1))).address()));
  check(commands.replay());
  std::vector<int> expected = ascending(64, 31);
  expected[0] = -1;
  EXPECT_EQ(download<int>(copy), expected);
}

TEST_F(CudaTest, TimesFollowTheQueue) {
  const Queue timed = make_queue(CL_QUEUE_PROFILING_ENABLE);
  const Buffer x = make_buffer(256 * sizeof(int));
  const Kernel kernel = incrementing(x);
  std::vector<Event> events;
  std::vector<int> result(256);
  events.reserve(5);
  for (int i = 0; i < 5; ++i) events.push_back(enqueue(kernel, {{256}}, {}, timed));
  check(clEnqueueReadBuffer(timed, x, CL_TRUE, 0, 256 * sizeof(int), result.data(), 0, nullptr,
                            events.emplace_back().address()));
  cl_ulong last_end = 0;
  for (const Event& event : events) {
    const auto time = [&](cl_profiling_info name) {
      return info<cl_ulong>(clGetEventProfilingInfo, event, name);
    };
    EXPECT_LE(time(CL_PROFILING_COMMAND_QUEUED), time(CL_PROFILING_COMMAND_SUBMIT));
    EXPECT_LE(std::max(last_end, time(CL_PROFILING_COMMAND_SUBMIT)), time(CL_PROFILING_COMMAND_START));
    EXPECT_LT(time(CL_PROFILING_COMMAND_START), last_end = time(CL_PROFILING_COMMAND_END));
  }
}

TEST_F(CudaTest, SharedMemoryIsTheSameForHostAndBothDevices) {
  auto* shared = static_cast<int*>(clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 40 * sizeof(int), 0));
  ASSERT_NE(shared, nullptr);
  std::iota(shared, shared + 40, 0);
  const Buffer view = make_buffer(39 * sizeof(int), CL_MEM_USE_HOST_PTR, shared + 1);
  const Kernel kernel = incrementing(view);
  launch(kernel, 39);
  check(clSetKernelArgSVMPointer(kernel, 0, shared));
  const Event on_gpu = enqueue(kernel, {{40}});
  check(clWaitForEvents(1, enqueue(kernel, {{40}}, {on_gpu}, make_queue(0, devices.at(1))).address()));
  EXPECT_EQ(std::vector(shared + 1, shared + 40), ascending(39, 4));
  clSVMFree(context, shared);
}

TEST_F(CudaTest, OnlyTheGpuReachesItsOwnAllocations) {
  int* own = allocate_on_gpu(20);
  const Kernel kernel = build_kernel(increment_source);
  check(clSetKernelArgSVMPointer(kernel, 0, own + 10));
  std::vector<int> values = ascending(10);
  check(clEnqueueSVMMemcpy(queue, CL_FALSE, own + 10, values.data(), 40, 0, nullptr, nullptr));
  launch(kernel, 10);
  check(clEnqueueSVMMemcpy(queue, CL_TRUE, values.data(), own + 10, 40, 0, nullptr, nullptr));
  EXPECT_EQ(values, ascending(10, 1));

  const Queue on_cpu = make_queue(0, devices.at(1));
  const size_t one = 1;
  EXPECT_EQ(clEnqueueSVMMemcpy(on_cpu, CL_TRUE, values.data(), own, 4, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueNDRangeKernel(on_cpu, kernel, 1, nullptr, &one, nullptr, 0, nullptr, nullptr),
            CL_INVALID_KERNEL_ARGS);
  EXPECT_EQ(creation_error(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 4, own), CL_INVALID_HOST_PTR);
  clSVMFree(context, own);
}

TEST_F(CudaTest, AForkedChildIsRefusedAndTheParentGoesOn) {
  const Buffer x = make_buffer(sizeof(int));
  const Kernel kernel = incrementing(x);
  launch(kernel, 1);
  check(clFinish(queue));
  const pid_t child = fork();
  if (child == 0) {
    launch(kernel, 1);
    _exit(clFinish(queue) == CL_OUT_OF_RESOURCES ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  launch(kernel, 1);
  EXPECT_EQ(download<int>(x)[0], 2);
}

// These start a process of their own.
class CudaProcessTest : public testing::Test {
 protected:
  struct Process : CudaTest {
    void TestBody() override {}
    void evict();
    void fault();
  };

  static void in_new_process(void (Process::*scenario)(), const char* output) {
    const Setting debug("POCL_DEBUG", "err,mem");
    EXPECT_EXIT(((Process().*scenario)(), std::exit(HasFailure())), testing::ExitedWithCode(0), output);
  }
};

// Three of the buffers fit. The last launch needs four at once.
void CudaProcessTest::Process::evict() {
  const auto bytes = info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE) / 10 * 3;
  const Program program = build(std::string(increment_source) + R"(
    kernel void sum(global int* a, global int* b, global int* c, global int* d) {
      *a += *b + *c + *d;
      *d = *a;
    })");
  const Kernel increment = make_kernel(program, "increment");
  std::vector<Buffer> buffers;
  buffers.reserve(4);
  for (int i = 0; i < 4; ++i) buffers.push_back(make_buffer(bytes));
  set_arguments(increment, buffers[0]);
  CommandBuffer commands(queue);
  check(commands.launch(increment, 1));
  check(commands.finalize());
  for (int round = 0; round < 2; ++round) {
    check(commands.replay());
    for (const Buffer& buffer : buffers) {
      set_arguments(increment, buffer);
      launch(increment, 1);
    }
  }
  run(make_kernel(program, "sum"), {{1}}, buffers[0], buffers[1], buffers[2], buffers[3]);
  std::vector<int> firsts(4);
  for (size_t i = 0; i < 4; ++i)
    check(clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, sizeof(int), &firsts[i], 0, nullptr, nullptr));
  EXPECT_EQ(firsts, (std::vector{10, 2, 2, 10}));
}

TEST_F(CudaProcessTest, IdleBuffersMakeRoom) {
  const Setting on_gpu("POCL_MEMORY_LIMIT", "1");
  const Setting on_stand_in("STAND_IN_MEMORY", "1000000");
  in_new_process(&Process::evict, "evicting [0-9]+ bytes from cuda");
}

void CudaProcessTest::Process::fault() {
  const Buffer x = upload(std::vector{1});
  const Buffer untouched = upload(std::vector{5});
  const Kernel stray = build_kernel("kernel void k(global int* x, global int* nowhere) { *x = *nowhere; }");
  const Kernel kernel = incrementing(x);
  run(kernel, {{1}});
  set_arguments(stray, x, cl_mem{nullptr});
  const Event faulting = enqueue(stray, {{1}});
  const Event next = enqueue(kernel, {{1}});
  EXPECT_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(status_of(faulting), CL_OUT_OF_RESOURCES);
  EXPECT_LT(status_of(next), 0);

  const Queue on_cpu = make_queue(0, devices.at(1));
  int value = 0;
  EXPECT_EQ(clEnqueueReadBuffer(on_cpu, x, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr),
            CL_OUT_OF_RESOURCES);
  set_arguments(kernel, untouched);
  enqueue(kernel, {{1}}, {}, on_cpu);
  EXPECT_EQ(download<int>(untouched, on_cpu)[0], 6);
}

TEST_F(CudaProcessTest, AFaultFailsTheCommandAndTheCpuGoesOn) {
  in_new_process(&Process::fault, "a kernel has faulted on the GPU \\(an illegal memory access");
}

}  // namespace
}  // namespace tandem::test
