#include "runtime/helpers.hpp"

namespace tandem::test {
namespace {

class KernelTest : public OpenClTest {
 protected:
  cl_int launch(cl_kernel on, size_t global, size_t local) {
    return clEnqueueNDRangeKernel(queue, on, 1, nullptr, &global, &local, 0, nullptr, nullptr);
  }

  Kernel kernel = build_kernel(R"(
      kernel void store(global int* out, int value, local int* spare) {
        if (out) out[get_global_id(0)] = value;
      })");
  Buffer out = upload(std::vector<int>(2));
};

TEST_F(KernelTest, RefusesBadArguments) {
  const cl_long wide = 0;
  EXPECT_EQ(clSetKernelArg(kernel, 3, 4, &wide), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clSetKernelArg(kernel, 1, sizeof wide, &wide), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(kernel, 1, 4, nullptr), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(kernel, 2, 4, &wide), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(queue.address())),
            CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(launch(kernel, 1, 1), CL_INVALID_KERNEL_ARGS);
}

TEST_F(KernelTest, RefusesBadLaunches) {
  set_arguments(kernel, out, 1, Local{4});
  EXPECT_EQ(launch(kernel, 3, 2), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(launch(kernel, 1 << 20, 1 << 20), CL_INVALID_WORK_GROUP_SIZE);
  const size_t huge[] = {SIZE_MAX, SIZE_MAX, SIZE_MAX};
  EXPECT_EQ(clEnqueueNDRangeKernel(queue, kernel, 1, huge, huge, nullptr, 0, nullptr, nullptr),
            CL_INVALID_GLOBAL_OFFSET);
  EXPECT_EQ(clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, huge, nullptr, 0, nullptr, nullptr),
            CL_INVALID_GLOBAL_WORK_SIZE);
  set_arguments(kernel, out, 1, Local{SIZE_MAX});
  EXPECT_EQ(launch(kernel, 1, 1), CL_OUT_OF_RESOURCES);
}

TEST_F(KernelTest, AnEmptyRangeRunsNothing) {
  set_arguments(kernel, out, 1, Local{4});
  EXPECT_EQ(launch(kernel, 0, 1), CL_SUCCESS);
  EXPECT_EQ(download<int>(out), (std::vector{0, 0}));
}

TEST_F(KernelTest, ANullBufferIsANullPointer) {
  set_arguments(kernel, cl_mem{}, 1, Local{4});
  EXPECT_EQ(launch(kernel, 1, 1), CL_SUCCESS);
  EXPECT_EQ(clFinish(queue), CL_SUCCESS);
}

TEST_F(KernelTest, DoesNotKeepItsArgumentsButNoticesTheirEnd) {
  set_arguments(kernel, make_buffer(8), 1, Local{4});
  EXPECT_EQ(launch(kernel, 1, 1), CL_INVALID_KERNEL_ARGS);
}

TEST_F(KernelTest, ALaunchAndACloneKeepTheArgumentsOfTheirMoment) {
  const Event gate = create(clCreateUserEvent, context);
  set_arguments(kernel, out, 1, Local{4});
  enqueue(kernel, {{1}}, {gate});
  set_arguments(kernel, out, 2);
  const Kernel clone = create(clCloneKernel, kernel);
  set_arguments(kernel, out, 3);
  enqueue(clone, {.global = {1}, .offset = {1}});
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(download<int>(out), (std::vector{1, 2}));
}

TEST_F(KernelTest, ARequiredGroupSizeIsUsedAndEnforced) {
  const Kernel fixed = build_kernel(R"(
      kernel __attribute__((reqd_work_group_size(3, 1, 1))) void k(global int* out) {
        out[get_group_id(0)] = get_local_size(0);
      })");
  run(fixed, {{6}}, out);
  EXPECT_EQ(download<int>(out), (std::vector{3, 3}));
  EXPECT_EQ(launch(fixed, 6, 2), CL_INVALID_WORK_GROUP_SIZE);
}

TEST_F(KernelTest, GroupsShrinkForMuchPrivateMemory) {
  const auto with_bytes = [&](const char* bytes, const char* attribute = "") {
    return build_kernel(R"(
        kernel ATTRIBUTE void k(global int* out) {
          char large[BYTES];
          large[out[0] & 1] = 1;
          out[1] = get_local_size(0) * large[out[0] & 2];
        })",
                        std::string("-DBYTES=") + bytes + " -DATTRIBUTE=" + attribute);
  };
  const auto largest = [&](cl_kernel of) {
    return info<size_t>(clGetKernelWorkGroupInfo, of, device, CL_KERNEL_WORK_GROUP_SIZE);
  };
  EXPECT_EQ(largest(with_bytes("1000")),
            info<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
  EXPECT_EQ(largest(with_bytes("600<<20")), 1U);
  EXPECT_EQ(largest(with_bytes("100<<20", "__attribute__((reqd_work_group_size(6,1,1)))")), 6U);

  const Kernel large = with_bytes(sizeof(void*) == 8 ? "100<<20" : "12<<20");
  EXPECT_EQ(largest(large), 4U);
  EXPECT_EQ(
      info<size_t>(clGetKernelWorkGroupInfo, large, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
      4U);
  EXPECT_EQ(info<size_t>(clGetKernelSubGroupInfo, large, device, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, nullptr),
            1U);
  run(large, {{1024}}, out);
  EXPECT_EQ(download<int>(out)[1], 4);
  run(large, {{8}, {8}}, out);
  EXPECT_EQ(download<int>(out)[1], 8);
}

}  // namespace
}  // namespace tandem::test
