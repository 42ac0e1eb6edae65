// tandem-cc's target `xillybus`: makes the folder that the simulator runs and Vivado turns into a bitstream.
#pragma once

#include <filesystem>
#include <span>

#include "binary/module.hpp"
#include "bitstream/refusal.hpp"

namespace tandem::bitstream {

enum class Sizing : uint8_t {
  synthesis,  // by Yosys, where it is installed
  estimate,
  unlimited,  // for the simulator alone
};

struct Job {
  std::span<const Module> programs;
  std::filesystem::path shell;  // the installed share/tandem/shell
  std::filesystem::path folder;
  Sizing sizing = Sizing::synthesis;
};

// Gives the report. Throws a Refusal with a line for each refused kernel, and then leaves the
// folder as it was.
std::string write_folder(const Job& job);

}  // namespace tandem::bitstream
