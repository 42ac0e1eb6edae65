// Doubles words on one OpenCL device, timing each API call.
#pragma once

#include <string>

#include "common/opencl.hpp"
#include "experiment/profiler.hpp"

namespace tandem::experiment {

class Doubler {
 public:
  Doubler(Profiler& profiler, const std::string& platform, unsigned device_index);

  std::string device_name() const { return device_.getInfo<CL_DEVICE_NAME>(); }

  // One run to warm up, then `runs` timed ones. Throws if any word of any run is wrong.
  void measure(size_t words, unsigned runs);

 private:
  cl::Program make_program();
  void run(const cl::Buffer& in, const cl::Buffer& out, size_t words);
  void note_cycles(const char* call, const cl::Event& event);

  Profiler& profiler_;
  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  bool counts_cycles_ = false;
  cl_uint next_word_ = 1;
};

}  // namespace tandem::experiment
