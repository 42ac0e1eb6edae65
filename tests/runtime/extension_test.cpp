// The queries of OpenCL 3.1 and of the extensions, against what kernels then see.
#include <algorithm>
#include <array>

#include "runtime/command_buffers.hpp"

namespace tandem::test {
namespace {

class ExtensionTest : public OpenClTest {
 protected:
  template <class T>
  std::vector<T> device_list(cl_device_info name) {
    size_t bytes = 0;
    check(clGetDeviceInfo(device, name, 0, nullptr, &bytes));
    std::vector<T> items(bytes / sizeof(T));
    check(clGetDeviceInfo(device, name, bytes, static_cast<void*>(items.data()), nullptr));
    return items;
  }

  template <class T = size_t>
  T sub_group_info(cl_kernel kernel, cl_kernel_sub_group_info name, const std::vector<size_t>& input = {}) {
    return info<T>(clGetKernelSubGroupInfo, kernel, device, name, input.size() * sizeof(size_t),
                   input.data());
  }

  std::vector<size_t> suggestion(cl_kernel kernel, const std::vector<size_t>& global) {
    using Suggest = cl_int(cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*, size_t*);
    std::vector<size_t> local(global.size());
    check(extension_function<Suggest>("clGetKernelSuggestedLocalWorkSizeKHR")(
        queue, kernel, global.size(), nullptr, global.data(), local.data()));
    return local;
  }
};

constexpr const char* report_sizes = R"(
    kernel void report(global size_t* sizes) {
      if (get_global_linear_id() == 0) for (uint d = 0; d < get_work_dim(); ++d) sizes[d] = get_local_size(d);
    })";

TEST_F(ExtensionTest, TheSuggestedLocalSizeIsWhatALaunchGets) {
  for (const std::string attribute : {"", "__attribute__((intel_reqd_sub_group_size(64)))"}) {
    const Kernel kernel = build_kernel(attribute + report_sizes, "-cl-std=CL3.0");
    for (const std::vector<size_t>& global : {std::vector<size_t>{100'003}, {960, 50}, {8, 9, 10}}) {
      const Buffer sizes = make_buffer(global.size() * sizeof(size_t));
      run(kernel, {global}, sizes);
      const std::vector<size_t> local = download<size_t>(sizes);
      EXPECT_EQ(suggestion(kernel, global), local);
      if (!attribute.empty() && global[0] % 64 == 0) EXPECT_EQ(local[0] % 64, 0U);
    }
  }
}

TEST_F(ExtensionTest, SubGroupQueriesFollowTheRequiredSize) {
  using Pair = std::array<size_t, 2>;
  EXPECT_EQ(device_list<size_t>(CL_DEVICE_SUB_GROUP_SIZES_INTEL),
            (std::vector<size_t>{1, 2, 4, 8, 16, 32, 64}));
  const Kernel usual = build_kernel("kernel void k() {}");
  EXPECT_EQ(sub_group_info(usual, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL), 0U);
  EXPECT_EQ(sub_group_info(usual, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, {3}), 16U);
  EXPECT_EQ(sub_group_info(usual, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, {7, 5}), 3U);
  EXPECT_EQ(sub_group_info<Pair>(usual, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, {3}), (Pair{48, 1}));
  EXPECT_EQ(sub_group_info<Pair>(usual, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, {SIZE_MAX}), (Pair{0, 0}));
  EXPECT_EQ(clGetKernelSubGroupInfo(usual, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 0, nullptr, 0,
                                    nullptr, nullptr),
            CL_INVALID_VALUE);

  const Kernel fixed = build_kernel(
      "__attribute__((intel_reqd_sub_group_size(4), reqd_work_group_size(20, 1, 1))) kernel void k() {}");
  EXPECT_EQ(sub_group_info(fixed, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL), 4U);
  EXPECT_EQ(sub_group_info(fixed, CL_KERNEL_MAX_NUM_SUB_GROUPS), 5U);
  EXPECT_EQ(sub_group_info(fixed, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, {5}), 20U);
  EXPECT_EQ(sub_group_info(fixed, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, {4}), 0U);
}

TEST_F(ExtensionTest, ALocalArgumentMayBeEmpty) {
  const Kernel kernel = build_kernel(R"(
      kernel void reverse(local int* unused, local int* room, global int* x) {
        room[get_local_id(0)] = x[get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        x[get_local_id(0)] = room[2 - get_local_id(0)];
      })");
  const Buffer x = upload<int>({1, 2, 3});
  run(kernel, {{3}, {3}}, Local{0}, Local{3 * sizeof(int)}, x);
  EXPECT_EQ(download<int>(x), (std::vector<int>{3, 2, 1}));
}

TEST_F(ExtensionTest, ListsItsSpirV) {
  constexpr cl_device_info instruction_sets = 0x12B9;
  constexpr cl_device_info capabilities = 0x12BB;
  constexpr cl_uint float64 = 10;
  constexpr cl_uint pipe_storage = 60;
  EXPECT_TRUE(info_text(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION)
                  .starts_with("SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4"));
  EXPECT_STREQ(device_list<const char*>(instruction_sets).at(0), "OpenCL.std");
  EXPECT_EQ(std::ranges::count(device_list<cl_uint>(capabilities), float64), 1);
  EXPECT_EQ(std::ranges::count(device_list<cl_uint>(capabilities), pipe_storage), 0);
}

TEST_F(ExtensionTest, FloatAtomicsAreReportedForEveryType) {
  for (const cl_device_info name : {0x4231, 0x4232, 0x4233}) {
    EXPECT_EQ(info<cl_bitfield>(clGetDeviceInfo, device, name), 0x70007U);
  }
}

}  // namespace
}  // namespace tandem::test
