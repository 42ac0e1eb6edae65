// tandem-cc's target `xillybus`: makes the folder that the simulator runs and Vivado turns into a bitstream.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "binary/logic.hpp"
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
  std::vector<std::string> kernels{};  // those to turn into logic; none for all
  unsigned lanes = 0;                  // of every kernel; zero leaves them to the compiler
  uint32_t local_argument_bytes = logic_local_bytes;
};

bool is_chosen(const Job& job, const KernelInfo& kernel);

// Gives the report. Throws a Refusal with a line for each refused kernel, and then leaves the
// folder as it was.
std::string write_folder(const Job& job);

}  // namespace tandem::bitstream
