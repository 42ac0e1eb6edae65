#include "support/opencl_test.hpp"

#include <stdexcept>

namespace tandem::test {
namespace {

template <class T>
const T* data_or_null(const std::vector<T>& values) {
  return values.empty() ? nullptr : values.data();
}

}  // namespace

void check(cl_int code, const char* file, int line) {
  if (code == CL_SUCCESS) return;
  throw std::runtime_error(std::string(file) + ":" + std::to_string(line) + ": OpenCL error " +
                           std::to_string(code));
}

OpenClTest::OpenClTest() {
  check(clGetPlatformIDs(1, &platform, nullptr));
  cl_uint count = 0;
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count));
  devices.resize(count);
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr));
  device = devices.front();
  context = create(clCreateContext, nullptr, count, devices.data(), nullptr, nullptr);
  queue = make_queue();
}

Queue OpenClTest::make_queue(cl_command_queue_properties properties, cl_device_id on) {
  return create(clCreateCommandQueue, context, on ? on : device, properties);
}

Program OpenClTest::build(const std::string& source, const std::string& options) {
  const char* text = source.c_str();
  Program program = create(clCreateProgramWithSource, context, 1, &text, nullptr);
  const cl_int code = clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
  if (code == CL_SUCCESS) return program;
  std::string message = "the build failed with " + std::to_string(code);
  for (cl_device_id each : devices) {
    message += "\n" + info_text(clGetProgramBuildInfo, program, each, CL_PROGRAM_BUILD_LOG);
  }
  throw std::runtime_error(message);
}

Kernel OpenClTest::make_kernel(cl_program program, const std::string& name) {
  return create(clCreateKernel, program, name.c_str());
}

Kernel OpenClTest::build_kernel(const std::string& source, const std::string& options) {
  Kernel kernel;
  check(clCreateKernelsInProgram(build(source, options), 1, kernel.address(), nullptr));
  return kernel;
}

Buffer OpenClTest::make_buffer(size_t bytes, cl_mem_flags flags, const void* host) {
  return create(clCreateBuffer, context, flags, bytes, const_cast<void*>(host));
}

Event OpenClTest::enqueue(cl_kernel kernel, const Range& range, const std::vector<cl_event>& waits,
                          cl_command_queue on) {
  Event event;
  check(clEnqueueNDRangeKernel(on ? on : queue.get(), kernel, range.global.size(), data_or_null(range.offset),
                               range.global.data(), data_or_null(range.local), waits.size(),
                               data_or_null(waits), event.address()));
  return event;
}

void OpenClTest::read(cl_mem buffer, void* to, size_t bytes, cl_command_queue on) {
  check(clEnqueueReadBuffer(on ? on : queue.get(), buffer, CL_TRUE, 0, bytes, to, 0, nullptr, nullptr));
}

}  // namespace tandem::test
