// Program binaries with machine code for processors and GPUs chosen ahead of time.
#pragma once

#include <string>
#include <vector>

#include "sources.hpp"

namespace tandem::cc {

// Throws std::runtime_error for a name that is no target.
std::string make_program_binary(Sources& sources, const std::vector<std::string>& target_names, bool general);

void print_binary_targets();

}  // namespace tandem::cc
