// Core features that the build without the compiler leaves out: pipes and device-side enqueue.
#include "api/entry.hpp"

using namespace tandem;

cl_mem clCreatePipe(cl_context context, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties*,
                    cl_int* error) {
  return guarded(error, [&]() -> cl_mem {
    checked<Context>(context);
    fail(CL_INVALID_OPERATION, "pipes are not supported");
  });
}

cl_int clGetPipeInfo(cl_mem, cl_pipe_info, size_t, void*, size_t*) {
  return guarded([] { fail(CL_INVALID_MEM_OBJECT, "it is not a pipe: pipes are not supported"); });
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue) {
  return guarded([&] {
    checked<Context>(context);
    checked<Device>(device);
    fail(CL_INVALID_OPERATION, "device-side enqueue is not supported");
  });
}
