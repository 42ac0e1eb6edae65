// run-program FILE OPTIONS [GROUP_SIZE...] builds a source, a *.spv or a *.bin, runs its kernel `answer` in
// one group of each size, and prints the build log, the answers, and whether the compiler was loaded.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <cstdio>
#include <vector>

#include "../support/scratch_folder.hpp"

namespace {

void check(cl_int code) {
  if (code != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(code));
}

cl_program open_program(cl_context context, cl_device_id device, const std::string& path) {
  const std::string bytes = tandem::test::read_file(path);
  const size_t size = bytes.size();
  const char* text = bytes.data();
  const auto* binary = reinterpret_cast<const unsigned char*>(text);
  cl_int code = CL_SUCCESS;
  cl_program program = path.ends_with(".spv") ? clCreateProgramWithIL(context, text, size, &code)
                       : path.ends_with(".bin")
                           ? clCreateProgramWithBinary(context, 1, &device, &size, &binary, nullptr, &code)
                           : clCreateProgramWithSource(context, 1, &text, &size, &code);
  check(code);
  return program;
}

void run(const std::string& path, const char* options, const std::vector<size_t>& group_sizes) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  cl_mem out = clCreateBuffer(context, 0, sizeof(int), nullptr, nullptr);

  cl_program program = open_program(context, device, path);
  const cl_int built = clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
  std::vector<char> log(1 << 16);
  check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr));
  std::fputs(log.data(), stdout);
  check(built);

  cl_kernel kernel = clCreateKernel(program, "answer", nullptr);
  check(clSetKernelArg(kernel, 0, sizeof(void*), static_cast<void*>(&out)));
  for (const size_t size : group_sizes) {
    int answer = 0;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &size, &size, 0, nullptr, nullptr));
    check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof answer, &answer, 0, nullptr, nullptr));
    std::printf("answer %d\n", answer);
  }
  const bool loaded =
      tandem::test::read_file("/proc/self/maps").find("libtandem-compiler") != std::string::npos;
  std::puts(loaded ? "compiled" : "no compiler");
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 3) return 2;
  try {
    std::vector<size_t> group_sizes;
    for (int index = 3; index < count; ++index) group_sizes.push_back(std::stoul(arguments[index]));
    run(arguments[1], arguments[2], group_sizes.empty() ? std::vector<size_t>{1} : group_sizes);
    return 0;
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
