/* A host program of OpenCL 1.2 that knows nothing of Tandem.
 *   from-source FILE OPTIONS
 * builds the file, in two strings, for all devices at once. On each it runs the kernel "poly" on the words 0
 * to 999, and prints the device's name and the sum of the results. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { max_devices = 4, word_count = 1000, text_bytes = 1 << 16 };

static void check(cl_int code) {
  if (code == CL_SUCCESS) return;
  printf("error %d\n", code);
  exit(1);
}

static cl_program open_source(cl_context context, const char* path) {
  static char text[text_bytes];
  FILE* file = fopen(path, "rb");
  if (!file) check(CL_INVALID_VALUE);
  const size_t size = fread(text, 1, sizeof text - 1, file);
  fclose(file);
  const char* strings[] = {text, text + size / 2};
  const size_t lengths[] = {size / 2, size - size / 2 + 1};
  return clCreateProgramWithSource(context, 2, strings, lengths, NULL);
}

static void run(cl_context context, cl_device_id device, cl_kernel kernel) {
  cl_uint words[word_count];
  for (cl_uint i = 0; i < word_count; ++i) words[i] = i;
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof words, words, NULL);
  cl_mem out = clCreateBuffer(context, 0, sizeof words, NULL, NULL);
  const size_t range = word_count;
  check(clSetKernelArg(kernel, 0, sizeof in, &in));
  check(clSetKernelArg(kernel, 1, sizeof out, &out));
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &range, NULL, 0, NULL, NULL));
  check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));

  char name[256];
  cl_uint sum = 0;
  for (cl_uint i = 0; i < word_count; ++i) sum += words[i];
  check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
  printf("%s %u\n", name, sum);
}

int main(int count, char** arguments) {
  if (count != 3) return 2;
  cl_platform_id platform;
  cl_device_id devices[max_devices];
  cl_uint device_count;
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, max_devices, devices, &device_count));
  if (device_count > max_devices) device_count = max_devices;
  cl_context context = clCreateContext(NULL, device_count, devices, NULL, NULL, NULL);
  cl_program program = open_source(context, arguments[1]);

  const cl_int built = clBuildProgram(program, 0, NULL, arguments[2], NULL, NULL);
  for (cl_uint i = 0; built != CL_SUCCESS && i < device_count; ++i) {
    static char log[text_bytes];
    check(clGetProgramBuildInfo(program, devices[i], CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    fputs(log, stdout);
  }
  check(built);
  cl_kernel kernel = clCreateKernel(program, "poly", NULL);
  for (cl_uint i = 0; i < device_count; ++i) run(context, devices[i], kernel);
  return 0;
}
