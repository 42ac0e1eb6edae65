// A fixture for POCL_DEVICES="cuda pthread".
#pragma once

#include "runtime/command_buffers.hpp"

namespace tandem::test {

class CudaTest : public OpenClTest {
 protected:
  void SetUp() override {
    ASSERT_EQ(info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE), CL_DEVICE_TYPE_GPU);
  }

  // With no event, so that nobody can watch it.
  void launch(cl_kernel kernel, size_t items) {
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
  }

  Kernel incrementing(cl_mem buffer) {
    Kernel kernel = build_kernel(increment_source);
    set_arguments(kernel, buffer);
    return kernel;
  }

  int* allocate_on_gpu(size_t count) {
    const auto allocate =
        extension_function<std::remove_pointer_t<clDeviceMemAllocINTEL_fn>>("clDeviceMemAllocINTEL");
    return static_cast<int*>(create(allocate, context, device, nullptr, count * sizeof(int), 0));
  }
};

}  // namespace tandem::test
