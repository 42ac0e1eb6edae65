// The program binary: what CL_PROGRAM_BINARIES and tandem-cc write. docs/programs.md gives the format.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "binary/module.hpp"

namespace tandem {

// How it starts. The line end shows up a transfer in text mode.
inline constexpr std::string_view container_magic = "TANDEM\r\n";

// Takes one module per address width.
std::string write_container(std::span<const Module> modules);

// Leaves out machine code for another abi_version. Throws FormatError with a reason for the user.
std::vector<Module> read_container(std::string_view bytes);

}  // namespace tandem
