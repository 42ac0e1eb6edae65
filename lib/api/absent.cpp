// Core features that no device offers: pipes, device-side enqueue and changing a queue.
#include "api/entry.hpp"
#include "core/queue.hpp"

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

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties, cl_bool,
                                 cl_command_queue_properties*) {
  return guarded([&] {
    checked<Queue>(queue);
    fail(CL_INVALID_OPERATION, "since OpenCL 1.1 a queue's properties cannot change: create another queue");
  });
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue) {
  return guarded([&] {
    checked<Context>(context);
    checked<Device>(device);
    fail(CL_INVALID_OPERATION, "device-side enqueue is not supported");
  });
}
