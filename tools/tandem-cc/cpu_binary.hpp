// Program binaries with machine code for processors chosen ahead of time.
#pragma once

#include <string>
#include <vector>

#include "sources.hpp"

namespace tandem::cc {

// Throws std::runtime_error for a name that is no processor.
std::string make_cpu_binary(Sources& sources, const std::vector<std::string>& target_names, bool general);

void print_cpu_targets();

}  // namespace tandem::cc
