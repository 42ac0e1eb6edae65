// The target `xillybus`, whose output is a folder of logic for the FPGA.
#pragma once

#include "bitstream/bitstream.hpp"
#include "sources.hpp"

namespace tandem::cc {

inline constexpr const char* logic_target = "xillybus";

// Prints the report, or else the refusals and throws BuildFailed. The job needs no programs or shell.
void make_logic_folder(Sources& sources, bitstream::Job job);

}  // namespace tandem::cc
