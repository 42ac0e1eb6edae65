// A fixture over the OpenCL C API. Its helpers throw when a call fails, which fails the test.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

namespace tandem::test {

void check(cl_int code, const char* file = __builtin_FILE(), int line = __builtin_LINE());

// Owns one reference, and stands in for the plain handle.
template <class T, cl_int (*Release)(T)>
class Owned {
 public:
  Owned(T handle = nullptr) : handle_(handle) {}
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_) Release(handle_);
  }

  operator T() const { return handle_; }
  T get() const { return handle_; }
  // For a call that returns a handle through a pointer, or takes a list of one.
  T* address() { return &handle_; }

 private:
  T handle_;
};

using Buffer = Owned<cl_mem, clReleaseMemObject>;
using Context = Owned<cl_context, clReleaseContext>;
using Event = Owned<cl_event, clReleaseEvent>;
using Kernel = Owned<cl_kernel, clReleaseKernel>;
using Program = Owned<cl_program, clReleaseProgram>;
using Queue = Owned<cl_command_queue, clReleaseCommandQueue>;
using Sampler = Owned<cl_sampler, clReleaseSampler>;

// Calls a function whose last parameter receives the error code: create(clCreateUserEvent, context).
template <class Function, class... Arguments>
auto create(Function function, Arguments&&... arguments) {
  cl_int code = CL_SUCCESS;
  auto result = function(std::forward<Arguments>(arguments)..., &code);
  check(code);
  return result;
}

// The error code of such a call, which must return null.
template <class Function, class... Arguments>
cl_int creation_error(Function function, Arguments&&... arguments) {
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(function(std::forward<Arguments>(arguments)..., &code), nullptr);
  return code;
}

// info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS)
template <class T, class Function, class... Arguments>
T info(Function function, Arguments&&... arguments) {
  T value{};
  size_t size = 0;
  check(function(arguments..., sizeof(T), &value, &size));  // NOLINT(bugprone-sizeof-expression)
  EXPECT_EQ(size, sizeof(T));                               // NOLINT(bugprone-sizeof-expression)
  return value;
}

template <class Function, class... Arguments>
std::string info_text(Function function, Arguments&&... arguments) {
  size_t size = 0;
  check(function(arguments..., 0, nullptr, &size));
  std::string text(size, '\0');
  check(function(arguments..., size, text.data(), nullptr));
  return text.substr(0, text.find('\0'));
}

// As a kernel argument: that many bytes of local memory.
struct Local {
  size_t bytes;
};

// An empty `local` or `offset` is passed as null.
struct Range {
  std::vector<size_t> global;
  std::vector<size_t> local{};
  std::vector<size_t> offset{};
};

// A context of every device that POCL_DEVICES names, and an in-order queue on the first.
class OpenClTest : public ::testing::Test {
 protected:
  OpenClTest();

  Queue make_queue(cl_command_queue_properties properties = 0, cl_device_id on = nullptr);

  // The exception carries the build log.
  Program build(const std::string& source, const std::string& options = "");
  Kernel make_kernel(cl_program program, const std::string& name);
  // The only kernel of the source.
  Kernel build_kernel(const std::string& source, const std::string& options = "");

  Buffer make_buffer(size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE, const void* host = nullptr);
  template <class T>
  Buffer upload(const std::vector<T>& values) {
    return make_buffer(values.size() * sizeof(T), CL_MEM_COPY_HOST_PTR, values.data());
  }
  template <class T>
  std::vector<T> download(cl_mem buffer, cl_command_queue on = nullptr) {
    std::vector<T> values(info<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) / sizeof(T));
    read(buffer, values.data(), values.size() * sizeof(T), on);
    return values;
  }

  // Takes values, Local, and plain or owned handles.
  template <class... Arguments>
  static void set_arguments(cl_kernel kernel, const Arguments&... arguments) {
    [[maybe_unused]] cl_uint index = 0;
    (set_argument(kernel, index++, arguments), ...);
  }
  Event enqueue(cl_kernel kernel, const Range& range, const std::vector<cl_event>& waits = {},
                cl_command_queue on = nullptr);
  // Sets the arguments, launches and waits.
  template <class... Arguments>
  void run(cl_kernel kernel, const Range& range, const Arguments&... arguments) {
    set_arguments(kernel, arguments...);
    check(clWaitForEvents(1, enqueue(kernel, range).address()));
  }

  cl_platform_id platform = nullptr;
  std::vector<cl_device_id> devices;
  cl_device_id device = nullptr;
  Context context;
  Queue queue;

 private:
  void read(cl_mem buffer, void* to, size_t bytes, cl_command_queue on);

  // An owned handle has the layout of the plain one.
  template <class T>
  static void set_argument(cl_kernel kernel, cl_uint index, const T& value) {
    check(clSetKernelArg(kernel, index, sizeof(T), &value));  // NOLINT(bugprone-sizeof-expression)
  }
  static void set_argument(cl_kernel kernel, cl_uint index, const Local& local) {
    check(clSetKernelArg(kernel, index, local.bytes, nullptr));
  }
};

}  // namespace tandem::test
