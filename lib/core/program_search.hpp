// Builds without a compiler, by finding what tandem-cc made ahead in the folders of TANDEM_PROGRAM_PATH.
#pragma once

#include "binary/compiler.hpp"
#include "core/device.hpp"

namespace tandem {

// The log of a miss gives the command that makes the program.
BuildResult find_built_program(const std::string& source, const std::string& options, const Device& device);

}  // namespace tandem
