#include "experiment/doubler.hpp"

#include <stdexcept>
#include <vector>

namespace tandem::experiment {
namespace {

constexpr const char* kernel_name = "double_u32";
constexpr const char* kernel_source = R"(
kernel void double_u32(global const uint* in, global uint* out) {
  size_t i = get_global_id(0);
  out[i] = in[i] + in[i];
})";

constexpr const char* cycles_extension = "cl_tandem_event_cycles";
constexpr cl_event_info event_device_cycles = 0x7E00;  // CL_EVENT_DEVICE_CYCLES_TANDEM

constexpr const char* write_call = "clEnqueueWriteBuffer";
constexpr const char* launch_call = "clEnqueueNDRangeKernel";
constexpr const char* finish_call = "clFinish";
constexpr const char* read_call = "clEnqueueReadBuffer";

bool lists(const std::string& list, char separator, const std::string& item) {
  return (separator + list + separator).find(separator + item + separator) != std::string::npos;
}

}  // namespace

Doubler::Doubler(Profiler& profiler, const std::string& platform, unsigned device_index)
    : profiler_(profiler) {
  profiler_.time("clGetPlatformIDs+clGetDeviceIDs",
                 [&] { device_ = host::find_device(platform, device_index); });
  profiler_.time("clCreateContext", [&] { context_ = cl::Context(device_); });
  profiler_.time("clCreateCommandQueue", [&] { queue_ = cl::CommandQueue(context_, device_); });
  const cl::Program program = make_program();
  profiler_.time("clCreateKernel", [&] { kernel_ = cl::Kernel(program, kernel_name); });
  counts_cycles_ = lists(device_.getInfo<CL_DEVICE_EXTENSIONS>(), ' ', cycles_extension);
}

cl::Program Doubler::make_program() {
  cl::Program program;
  if (lists(device_.getInfo<CL_DEVICE_BUILT_IN_KERNELS>(), ';', kernel_name)) {
    profiler_.time("clCreateProgramWithBuiltInKernels",
                   [&] { program = cl::Program(context_, {device_}, kernel_name); });
  } else {
    profiler_.time("clCreateProgramWithSource", [&] { program = cl::Program(context_, kernel_source); });
    profiler_.time("clBuildProgram", [&] { program.build(); });
  }
  return program;
}

void Doubler::measure(size_t words, unsigned runs) {
  const size_t bytes = words * sizeof(cl_uint);
  cl::Buffer in;
  cl::Buffer out;
  profiler_.set_words(words);
  profiler_.time("clCreateBuffer", [&] { in = cl::Buffer(context_, CL_MEM_READ_ONLY, bytes); });
  profiler_.time("clCreateBuffer", [&] { out = cl::Buffer(context_, CL_MEM_WRITE_ONLY, bytes); });
  profiler_.time("clSetKernelArg", [&] { kernel_.setArg(0, in); });
  profiler_.time("clSetKernelArg", [&] { kernel_.setArg(1, out); });

  // The first run pays for page faults and for the kernel's machine code.
  run(in, out, words);
  for (const char* call : {write_call, launch_call, finish_call, read_call}) profiler_.discard(call);
  for (unsigned i = 0; i < runs; ++i) run(in, out, words);

  profiler_.time("clReleaseMemObject", [&] { in = cl::Buffer(); });
  profiler_.time("clReleaseMemObject", [&] { out = cl::Buffer(); });
}

void Doubler::run(const cl::Buffer& in, const cl::Buffer& out, size_t words) {
  // Every run has new words, so that a stale result cannot pass.
  std::vector<cl_uint> input(words);
  for (cl_uint& word : input) word = next_word_++ * 2654435761U;
  std::vector<cl_uint> output(words);
  const size_t bytes = words * sizeof(cl_uint);

  cl::Event written;
  cl::Event launched;
  cl::Event read;
  profiler_.time(write_call,
                 [&] { queue_.enqueueWriteBuffer(in, CL_TRUE, 0, bytes, input.data(), nullptr, &written); });
  profiler_.time(launch_call, [&] {
    queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, words, cl::NullRange, nullptr, &launched);
  });
  // Without this, the read's time would include the kernel's.
  profiler_.time(finish_call, [&] { queue_.finish(); });
  profiler_.time(read_call,
                 [&] { queue_.enqueueReadBuffer(out, CL_TRUE, 0, bytes, output.data(), nullptr, &read); });
  note_cycles(write_call, written);
  note_cycles(launch_call, launched);
  note_cycles(read_call, read);

  for (size_t i = 0; i < words; ++i) {
    if (output[i] == input[i] + input[i]) continue;
    throw std::runtime_error("word " + std::to_string(i) + " of " + std::to_string(words) + " is " +
                             std::to_string(output[i]) + ", not twice " + std::to_string(input[i]));
  }
}

void Doubler::note_cycles(const char* call, const cl::Event& event) {
  if (!counts_cycles_) return;
  cl_ulong cycles = 0;
  event.getInfo(event_device_cycles, &cycles);
  profiler_.add_device_cycles(call, cycles);
}

}  // namespace tandem::experiment
