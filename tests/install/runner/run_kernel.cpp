// Launches kernels named "k", for tests on a system that has no Python. Each line of the input is a launch,
// with tabs between its words:
//   PROGRAM OPTIONS GLOBAL LOCAL OFFSET [buffer|value|local FILE]...
// The program is a binary, or a source if its name ends in ".cl". A range is three numbers, and a local one
// of zeros is left to the platform. A file holds an argument's bytes, and a buffer's file receives the
// result. The answer is what the kernel prints, and then a line with a null character.
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <sstream>
#include <stdexcept>

#include "common/opencl.hpp"

namespace {

using Bytes = std::vector<unsigned char>;
constexpr size_t first_argument = 11;
constexpr unsigned most_seconds = 600;

Bytes read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

cl::Program build(const cl::Context& context, const std::string& path, const std::string& options) {
  const Bytes bytes = read_file(path);
  const cl::Program program = path.ends_with(".cl")
                                  ? cl::Program(context, std::string(bytes.begin(), bytes.end()))
                                  : cl::Program(context, context.getInfo<CL_CONTEXT_DEVICES>(), {bytes});
  program.build(options.c_str());
  return program;
}

void launch(const cl::Context& context, const cl::Program& program, const std::vector<std::string>& words) {
  const auto range = [&](size_t at) {
    return cl::NDRange(std::stoul(words.at(at)), std::stoul(words.at(at + 1)), std::stoul(words.at(at + 2)));
  };
  const cl::CommandQueue queue(context, context.getInfo<CL_CONTEXT_DEVICES>().front());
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
  queue.enqueueNDRangeKernel(kernel, range(8), range(2), range(5)[0] != 0 ? range(5) : cl::NullRange);
  for (const auto& [path, buffer] : buffers) {
    std::string bytes(buffer.getInfo<CL_MEM_SIZE>(), 0);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    std::ofstream(path, std::ios::binary) << bytes;
  }
  queue.finish();
}

}  // namespace

int main() try {
  const cl::Context context(tandem::host::find_device("Tandem", 0));
  std::map<std::string, cl::Program> programs;
  for (std::string line; std::getline(std::cin, line);) {
    alarm(most_seconds);
    std::vector<std::string> words;
    std::istringstream rest(line);
    for (std::string word; std::getline(rest, word, '\t');) words.push_back(word);
    const std::string& path = words.at(0);
    if (!programs.contains(path)) {
      if (programs.size() == 2) programs.clear();
      programs[path] = build(context, path, words.at(1));
    }
    launch(context, programs[path], words);
    std::cout << '\0' << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "run-kernel: %s\n", tandem::host::explain(error).c_str());
  return 1;
}
