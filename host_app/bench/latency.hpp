// Measures what a platform costs apart from its kernels: start-up, builds, launches and memory.
#pragma once

#include "bench/options.hpp"

namespace tandem::bench {

// Prints a CSV row for each measurement. Call it before anything has loaded a platform.
void run_latency(const Options& options);

// The fresh process that run_latency starts with this flag: it computes one result, then prints its peak
// resident memory in KiB.
inline constexpr const char* first_result_flag = "--first-result";
void run_first_result(const Options& options);

}  // namespace tandem::bench
