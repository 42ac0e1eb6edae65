// Launches the kernel "k" of a program binary, for tests on a system that has no Python.
//   run-kernel BINARY GLOBAL LOCAL OFFSET [buffer|value|local FILE]...
// A range is three numbers, and a local one of zeros is left to the platform. A file holds an argument's
// bytes, and a buffer's file receives the result.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <stdexcept>

#include "common/opencl.hpp"

namespace {

using Bytes = std::vector<unsigned char>;
constexpr size_t first_argument = 10;

Bytes read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

void run(const std::vector<std::string>& words) {
  const auto range = [&](size_t at) {
    return cl::NDRange(std::stoul(words.at(at)), std::stoul(words.at(at + 1)), std::stoul(words.at(at + 2)));
  };
  const cl::Device device = tandem::host::find_device("Tandem", 0);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Program program(context, {device}, {read_file(words.at(0))});
  program.build();
  cl::Kernel kernel(program, "k");

  std::vector<std::pair<std::string, cl::Buffer>> buffers;
  for (size_t at = first_argument; at < words.size(); at += 2) {
    const cl_uint index = (at - first_argument) / 2;
    Bytes bytes = read_file(words.at(at + 1));
    if (words[at] == "buffer") {
      buffers.emplace_back(words[at + 1],
                           cl::Buffer(context, CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data()));
      kernel.setArg(index, buffers.back().second);
    } else {
      kernel.setArg(index, bytes.size(), words[at] == "local" ? nullptr : bytes.data());
    }
  }
  queue.enqueueNDRangeKernel(kernel, range(7), range(1), range(4)[0] != 0 ? range(4) : cl::NullRange);
  for (const auto& [path, buffer] : buffers) {
    std::string bytes(buffer.getInfo<CL_MEM_SIZE>(), 0);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    std::ofstream(path, std::ios::binary) << bytes;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  run({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "run-kernel: %s\n", tandem::host::explain(error).c_str());
  return 1;
}
