#include "bitstream/synthesis.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>

namespace tandem::bitstream {
namespace {

constexpr const char* script =
    "read_verilog -defer rtl/*.v; hierarchy -top tandem_top; "
    "synth_xilinx -family xc7 -top tandem_top -noiopad -noclkbuf; tee -q -o cells.txt stat -top tandem_top";

// False if there is no such program. It runs in the folder, so that no path of the user's is in its script.
bool run_yosys(const std::filesystem::path& folder) {
  const char* const arguments[] = {"yosys", "-qq", "-p", script, nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, const_cast<char**>(arguments), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT) return false;
  if (error != 0) throw std::runtime_error(std::string("cannot run Yosys: ") + std::strerror(error));
  if (isatty(STDERR_FILENO)) std::fputs("Counting cells with Yosys; --sizing estimate is quicker.\n", stderr);
  int status = -1;
  waitpid(child, &status, 0);
  if (status != 0) throw std::runtime_error("Yosys failed; --sizing estimate goes without it");
  return true;
}

CellCounts size_of(const std::string& cell) {
  if (cell.starts_with("LUT") || cell.starts_with("SRL") || cell == "INV") return {.luts = 1};
  if (cell.starts_with("FD")) return {.flip_flops = 1};
  if (cell == "DSP48E1") return {.dsps = 1};
  if (cell == "RAMB18E1") return {.half_block_rams = 1};
  if (cell == "RAMB36E1") return {.half_block_rams = 2};
  // Distributed memory takes at most the four LUTs of a slice.
  if (cell.starts_with("RAM")) return {.luts = cell == "RAM32X1D" || cell == "RAM64X1D" ? 2U : 4U};
  return {};
}

// The statistics have a section "=== module ===" for each module and a last one for the whole design.
std::map<std::string, CellCounts> read_sections(const std::filesystem::path& path) {
  std::map<std::string, CellCounts> sections;
  std::ifstream file(path);
  std::string section;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string first;
    words >> first;
    if (first == "===") {
      words >> section;
      sections[section] = {};
    } else if (uint64_t count = 0; words >> count) {
      sections[section].add(size_of(first), count);
    }
  }
  return sections;
}

}  // namespace

void synthesise(Design& design, const std::filesystem::path& folder) {
  if (!run_yosys(folder)) return;
  const std::map<std::string, CellCounts> sections = read_sections(folder / "cells.txt");
  std::filesystem::remove(folder / "cells.txt");
  const auto counts_of = [&](const std::string& name) {
    if (!sections.contains(name)) throw std::runtime_error("Yosys gave no cell counts for " + name);
    return sections.at(name);
  };
  for (Kernel& kernel : design.kernels) kernel.synthesised = counts_of(kernel.module_name);
  design.synthesised = counts_of("design");
}

}  // namespace tandem::bitstream
