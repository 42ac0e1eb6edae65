// A pipeline across a CPU and a board in one context. The program moves no data: the platform does.
//   POCL_DEVICES="pthread xillybus" tandem-sim -- tandem-pipeline
#include <cstdio>
#include <stdexcept>
#include <vector>

#include "common/opencl.hpp"

namespace {

constexpr size_t batches = 4;
constexpr size_t words = 4096;
constexpr cl_uint bins = 16;

constexpr const char* cpu_source = R"(
kernel void squares(global uint* out, uint first) {
  uint n = first + get_global_id(0);
  out[get_global_id(0)] = n * n;
}

kernel void histogram(global const uint* in, global uint* counts) {
  atomic_inc(&counts[in[get_global_id(0)] >> 28]);
})";

// The default bitstream holds a kernel that computes the same.
constexpr const char* board_source = R"(
kernel void poly(global const uint* in, global uint* out) {
  size_t i = get_global_id(0);
  out[i] = in[i] + in[i];
})";

cl::Device first_device(const cl::Platform& platform, cl_device_type type) {
  std::vector<cl::Device> devices;
  platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
  for (const cl::Device& device : devices) {
    if (device.getInfo<CL_DEVICE_TYPE>() & type) return device;
  }
  throw std::runtime_error("this needs a CPU and a board: set POCL_DEVICES=\"pthread xillybus\"");
}

cl::Program build(const cl::Context& context, const cl::Device& device, const char* source) {
  cl::Program program(context, source);
  program.build({device});
  return program;
}

std::vector<cl_uint> run_pipeline(const cl::Device& cpu, const cl::Device& board) {
  const cl::Context context({cpu, board});
  const cl::Program cpu_program = build(context, cpu, cpu_source);
  cl::KernelFunctor<cl::Buffer, cl_uint> squares(cpu_program, "squares");
  cl::KernelFunctor<cl::Buffer, cl::Buffer> histogram(cpu_program, "histogram");
  cl::KernelFunctor<cl::Buffer, cl::Buffer> poly(build(context, board, board_source), "poly");

  // A queue per stage lets the stages work on different batches at once.
  cl::CommandQueue producer(context, cpu);
  cl::CommandQueue logic(context, board);
  cl::CommandQueue consumer(context, cpu);
  std::vector<cl_uint> counts(bins);
  const cl::Buffer counters(context, CL_MEM_COPY_HOST_PTR, bins * sizeof(cl_uint), counts.data());
  const cl::NDRange range(words);

  for (size_t batch = 0; batch < batches; ++batch) {
    const auto buffer = [&] { return cl::Buffer(context, CL_MEM_READ_WRITE, words * sizeof(cl_uint)); };
    const cl::Buffer source = buffer();
    const cl::Buffer middle = buffer();  // never leaves the chip
    const cl::Buffer result = buffer();
    const cl::Event made = squares(cl::EnqueueArgs(producer, range), source, batch * words);
    producer.flush();
    poly(cl::EnqueueArgs(logic, made, range), source, middle);
    const cl::Event quadrupled = poly(cl::EnqueueArgs(logic, range), middle, result);
    logic.flush();
    histogram(cl::EnqueueArgs(consumer, quadrupled, range), result, counters);
  }
  consumer.enqueueReadBuffer(counters, CL_TRUE, 0, bins * sizeof(cl_uint), counts.data());
  return counts;
}

}  // namespace

int main() {
  try {
    const cl::Platform platform(tandem::host::find_device("Tandem", 0).getInfo<CL_DEVICE_PLATFORM>());
    const cl::Device cpu = first_device(platform, CL_DEVICE_TYPE_CPU);
    const cl::Device board = first_device(platform, CL_DEVICE_TYPE_ACCELERATOR);
    std::vector<cl_uint> expected(bins);
    for (cl_uint n = 0; n < batches * words; ++n) ++expected[4 * n * n >> 28];
    if (run_pipeline(cpu, board) != expected) throw std::runtime_error("the histogram is wrong");
    std::printf("%zu words went from %s through %s and back; the histogram is right\n", batches * words,
                cpu.getInfo<CL_DEVICE_NAME>().c_str(), board.getInfo<CL_DEVICE_NAME>().c_str());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tandem-pipeline: %s\n", tandem::host::explain(error).c_str());
    return 1;
  }
}
