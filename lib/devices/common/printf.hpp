// OpenCL C's printf, on the host's standard output.
#pragma once

#include <cstdint>
#include <string>

#include "binary/printf_abi.hpp"

namespace tandem::cpu {

// Appends to `output`. False if the format is malformed or disagrees with the arguments.
bool format_printf(std::string& output, const char* format, const PrintfShape* shapes,
                   const uint64_t* values);

// What kernels call. The output of one call is never mixed with another's.
int kernel_printf(const char* format, const PrintfShape* shapes, const uint64_t* values) noexcept;

// To be called when a launch of a kernel that prints has ended.
void flush_printf();

}  // namespace tandem::cpu
