// Checks and times the kernels.
#pragma once

#include "bench/options.hpp"

namespace tandem::bench {

// Prints the names of the selected kernels.
void list_kernels(const Options& options);

// Prints a CSV row for each selected kernel, and reasons to stderr. False if any was wrong or failed.
bool run_kernels(const Options& options);

}  // namespace tandem::bench
