// What the command line asks of the benchmark.
#pragma once

#include <string>
#include <vector>

namespace tandem::bench {

struct Options {
  std::string platform;
  unsigned device = 0;
  std::vector<std::string> names;  // of kernels or families; none selects all
  std::string kernel_directory;
  std::string build_options;
  bool check_only = false;
  bool small = false;
  bool large = false;
  bool show_logs = false;
  double seconds = 0.05;  // spent on timed launches, per kernel
};

}  // namespace tandem::bench
