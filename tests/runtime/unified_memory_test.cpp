// Unified shared memory, device addresses, and the host's access to a program's variables.
#include <array>

#include "runtime/command_buffers.hpp"

namespace tandem::test {
namespace {

#define INTEL(name) extension_function<decltype(name##INTEL)>(#name "INTEL")

class UnifiedMemoryTest : public OpenClTest {
 protected:
  static constexpr size_t count = 1000;
  static constexpr size_t bytes = count * sizeof(int);

  int* on_host() { return static_cast<int*>(create(INTEL(clHostMemAlloc), context, nullptr, bytes, 0)); }
  int* on_device() {
    return static_cast<int*>(create(INTEL(clDeviceMemAlloc), context, device, nullptr, bytes, 0));
  }
  int* shared() {
    return static_cast<int*>(create(INTEL(clSharedMemAlloc), context, device, nullptr, bytes, 128));
  }

  cl_int copy(void* to, const void* from, size_t size = bytes) {
    return INTEL(clEnqueueMemcpy)(queue, CL_TRUE, to, from, size, 0, nullptr, nullptr);
  }

  template <class T>
  T about(const void* pointer, cl_mem_info_intel name) {
    return info<T>(INTEL(clGetMemAllocInfo), context, pointer, name);
  }
};

TEST_F(UnifiedMemoryTest, EveryKindOfPointerIsFilledComputedAndCopied) {
  const Kernel kernel = build_kernel(increment_source);
  std::vector<int> plain(count);
  for (int* pointer : {on_host(), on_device(), shared(), plain.data()}) {
    check(copy(pointer, ascending(count).data()));
    const int pattern = 7;
    check(INTEL(clEnqueueMemFill)(queue, pointer + 1, &pattern, sizeof pattern, 8, 0, nullptr, nullptr));
    check(INTEL(clEnqueueMigrateMem)(queue, pointer, bytes, 0, 0, nullptr, nullptr));
    check(INTEL(clEnqueueMemAdvise)(queue, pointer, bytes, 0, 0, nullptr, nullptr));
    check(INTEL(clSetKernelArgMemPointer)(kernel, 0, pointer + 2));
    enqueue(kernel, {{2}});
    std::array<int, 5> result{};
    check(copy(result.data(), pointer, sizeof result));
    EXPECT_EQ(result, (std::array{0, 7, 8, 4, 4}));
    EXPECT_EQ(INTEL(clMemBlockingFree)(context, pointer),
              pointer == plain.data() ? CL_INVALID_VALUE : CL_SUCCESS);
  }
}

TEST_F(UnifiedMemoryTest, APointerTellsItsAllocation) {
  int* pointer = on_device();
  EXPECT_EQ(about<cl_uint>(pointer + 5, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_DEVICE_INTEL);
  EXPECT_EQ(about<void*>(pointer + 5, CL_MEM_ALLOC_BASE_PTR_INTEL), pointer);
  EXPECT_EQ(about<size_t>(pointer, CL_MEM_ALLOC_SIZE_INTEL), bytes);
  EXPECT_EQ(about<cl_device_id>(pointer, CL_MEM_ALLOC_DEVICE_INTEL), device);
  EXPECT_EQ(about<cl_uint>(pointer + count, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
  check(INTEL(clMemFree)(context, pointer));
  EXPECT_EQ(about<cl_uint>(pointer, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
}

TEST_F(UnifiedMemoryTest, MisuseHasItsCode) {
  EXPECT_EQ(creation_error(INTEL(clHostMemAlloc), context, nullptr, 0, 0), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(creation_error(INTEL(clHostMemAlloc), context, nullptr, 8, 3), CL_INVALID_VALUE);
  EXPECT_EQ(creation_error(INTEL(clDeviceMemAlloc), context, nullptr, nullptr, 8, 0), CL_INVALID_DEVICE);
  const cl_properties unknown[] = {1, 1, 0};
  EXPECT_EQ(creation_error(INTEL(clSharedMemAlloc), context, device, unknown, 8, 0), CL_INVALID_PROPERTY);
  int* pointer = shared();
  EXPECT_EQ(copy(pointer, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(copy(pointer, pointer + 1, 8), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(INTEL(clEnqueueMemFill)(queue, pointer, unknown, 3, 9, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(INTEL(clMemFree)(context, pointer + 1), CL_INVALID_VALUE);
  check(INTEL(clMemFree)(context, pointer));
  EXPECT_EQ(INTEL(clMemFree)(context, pointer), CL_INVALID_VALUE);
}

TEST_F(UnifiedMemoryTest, ABlockingFreeWaitsOnlyForItsUsers) {
  int* used = shared();
  int* unused = shared();
  const Event gate = create(clCreateUserEvent, context);
  Event filled;
  const cl_event waits[] = {gate};
  check(INTEL(clEnqueueMemFill)(queue, used, &count, 4, bytes, 1, waits, filled.address()));
  check(INTEL(clMemBlockingFree)(context, unused));
  const std::jthread opener([&] { clSetUserEventStatus(gate, CL_COMPLETE); });
  check(INTEL(clMemBlockingFree)(context, used));
  EXPECT_EQ(status_of(filled), CL_COMPLETE);
}

TEST_F(UnifiedMemoryTest, TheKhronosCallsShareTheAllocations) {
  const auto suggest = extension_function<cl_int(cl_context, cl_bitfield, cl_bitfield, const cl_properties*,
                                                 size_t, cl_uint*)>("clGetSVMSuggestedTypeIndexKHR");
  const auto allocate = extension_function<void*(cl_context, const cl_properties*, cl_uint, size_t, cl_int*)>(
      "clSVMAllocWithPropertiesKHR");
  const auto describe =
      extension_function<cl_int(cl_context, cl_device_id, const void*, cl_uint, size_t, void*, size_t*)>(
          "clGetSVMPointerInfoKHR");
  const auto release = extension_function<cl_int(cl_context, const cl_properties*, cl_bitfield, void*)>(
      "clSVMFreeWithPropertiesKHR");
  constexpr cl_bitfield host_owned = 1 << 5;
  constexpr cl_uint type_index = 0x2088;
  cl_uint type = 0;
  constexpr cl_bitfield device_owned = 1 << 2;
  check(suggest(context, device_owned, 0, nullptr, bytes, &type));
  EXPECT_NE(type, CL_UINT_MAX);
  check(suggest(context, 0, device_owned, nullptr, bytes, &type));
  check(release(context, nullptr, 0, create(allocate, context, nullptr, type, bytes)));  // without a device
  check(suggest(context, host_owned, 0, nullptr, bytes, &type));
  void* pointer = create(allocate, context, nullptr, type, bytes);
  EXPECT_EQ(info<cl_uint>(describe, context, device, pointer, type_index), type);
  EXPECT_EQ(about<cl_uint>(pointer, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_HOST_INTEL);
  EXPECT_EQ(creation_error(allocate, context, nullptr, 99, bytes), CL_INVALID_VALUE);
  EXPECT_EQ(release(context, nullptr, 1, pointer), CL_INVALID_VALUE);
  check(release(context, nullptr, 0, pointer));
  EXPECT_EQ(info<cl_uint>(describe, context, device, pointer, type_index), CL_UINT_MAX);
}

TEST_F(UnifiedMemoryTest, ABufferHasAnAddressIfItAsks) {
  constexpr cl_mem_info device_address = 0x5001;
  const cl_mem_properties private_address[] = {0x5000, CL_TRUE, 0};
  std::vector<int> values = ascending(3);
  const Buffer buffer =
      create(clCreateBufferWithProperties, context, private_address, CL_MEM_COPY_HOST_PTR, 12, values.data());
  const Kernel kernel = build_kernel(increment_source);
  const auto set = extension_function<cl_int(cl_kernel, cl_uint, cl_ulong)>("clSetKernelArgDevicePointerEXT");
  check(set(kernel, 0, info<cl_ulong>(clGetMemObjectInfo, buffer, device_address) + sizeof(int)));
  enqueue(kernel, {{2}});
  EXPECT_EQ(download<int>(buffer), (std::vector{0, 2, 3}));
  EXPECT_EQ(clGetMemObjectInfo(make_buffer(4), device_address, 0, nullptr, nullptr), CL_INVALID_OPERATION);
}

TEST_F(UnifiedMemoryTest, TheHostReachesAProgramsVariables) {
  using Transfer = cl_int(cl_command_queue, cl_program, const char*, cl_bool, size_t, size_t, void*, cl_uint,
                          const cl_event*, cl_event*);
  const Program program =
      build("global int pair[2] = {5, 6}; kernel void add() { pair[0] += pair[1]; }", "-cl-std=CL3.0");
  int value = 10;
  const auto transfer = [&](const char* function, const char* name, size_t offset) {
    return extension_function<Transfer>(function)(queue, program, name, CL_TRUE, sizeof value, offset, &value,
                                                  0, nullptr, nullptr);
  };
  check(transfer("clEnqueueWriteGlobalVariableINTEL", "pair", sizeof value));
  run(make_kernel(program, "add"), {{1}});
  check(transfer("clEnqueueReadGlobalVariableINTEL", "pair", 0));
  EXPECT_EQ(value, 15);
  EXPECT_EQ(transfer("clEnqueueReadGlobalVariableINTEL", "pair", 5), CL_INVALID_VALUE);
  EXPECT_EQ(transfer("clEnqueueReadGlobalVariableINTEL", "other", 0), CL_INVALID_ARG_VALUE);
}

}  // namespace
}  // namespace tandem::test
