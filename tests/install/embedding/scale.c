#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include "kernels.h"

// A failed call leaves a null handle, which fails all that follow.
int main(void) {
  cl_device_id device = NULL;
  cl_platform_id platform = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);

  const unsigned char* bytes = kernels;
  const size_t size = sizeof kernels;
  cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, NULL);
  clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "scale", NULL);
  const size_t items = 1;
  return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL) || clFinish(queue);
}
