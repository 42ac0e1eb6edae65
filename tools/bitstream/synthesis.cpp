#include "bitstream/synthesis.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <map>
#include <sstream>

namespace tandem::bitstream {
namespace {

// Kernels are flattened, but for their float units, so that each kind of those is synthesised once.
constexpr const char* script =
    "read_verilog -defer rtl/*.v; hierarchy -top tandem_top; proc; setattr -mod -set keep_hierarchy 1 unit*; "
    "flatten kernel_*; synth_xilinx -family xc7 -top tandem_top -noiopad -noclkbuf; "
    "tee -q -o cells.txt stat -top tandem_top; setattr -mod -unset keep_hierarchy; flatten; "
    "read_verilog -overwrite -lib -specify +/xilinx/cells_sim.v; tee -q -o paths.txt sta tandem_top";

constexpr std::chrono::seconds progress_interval{10};

// From headings such as "2.41. Executing ABC pass (technology mapping using ABC)."
void show_progress(int log) {
  const auto start = std::chrono::steady_clock::now();
  auto next = start + progress_interval;
  std::string text;
  std::string step = "starting";
  for (std::array<char, 65536> bytes{};;) {
    pollfd input{log, POLLIN, 0};
    if (poll(&input, 1, 1000) > 0) {
      const ssize_t count = read(log, bytes.data(), bytes.size());
      if (count <= 0) return;
      text.append(bytes.data(), count);
      const size_t end = text.rfind('\n') + 1;
      const std::string_view lines(text.data(), end);
      if (const size_t at = lines.rfind(". Executing "); at != lines.npos) {
        step = lines.substr(at + 12, lines.find_first_of(" \n", at + 12) - at - 12);
      }
      text.erase(0, end);
    }
    if (const auto now = std::chrono::steady_clock::now(); now >= next) {
      const int seconds = std::chrono::duration_cast<std::chrono::seconds>(now - start).count();
      std::fprintf(stderr, "Counting cells with Yosys: %d s, at %s. --sizing estimate is quicker.\n", seconds,
                   step.c_str());
      next = now + progress_interval;
    }
  }
}

// False if there is no such program. It runs in the folder, so that no path of the user's is in its script.
bool run_yosys(const std::filesystem::path& folder) {
  // Before glibc 2.29, posix_spawn cannot change the folder.
  constexpr const char* command =
      R"(command -v yosys >/dev/null || exit 127; cd -- "$0" && exec yosys -p "$1")";
  const char* const arguments[] = {"/bin/sh", "-c", command, folder.c_str(), script, nullptr};
  std::array<int, 2> log{};
  if (pipe2(log.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot run Yosys");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, log[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, const_cast<char**>(arguments), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(log[1]);
  show_progress(log[0]);
  close(log[0]);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run Yosys");
  int status = -1;
  waitpid(child, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 127) return false;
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

using Sections = std::map<std::string, std::map<std::string, uint64_t>>;

// The statistics have a section "=== module ===" for each module, which counts its cells by their kinds.
Sections read_sections(const std::filesystem::path& path) {
  Sections sections;
  std::ifstream file(path);
  std::string section;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string first;
    words >> first;
    if (first == "===") {
      words >> section;
    } else if (uint64_t count = 0; words >> count) {
      sections[section][first] = count;
    }
  }
  return sections;
}

CellCounts counts_of(const Sections& sections, const std::string& name) {
  if (!sections.contains(name)) return size_of(name);
  CellCounts total;
  for (const auto& [kind, count] : sections.at(name)) total.add(counts_of(sections, kind), count);
  return total;
}

// From "Latest arrival time in 'tandem_top' is 5123:", in picoseconds.
std::optional<double> read_longest_path(const std::filesystem::path& path) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("Latest arrival time")) return std::stod(line.substr(line.rfind(' '))) / 1000;
  }
  return std::nullopt;
}

}  // namespace

void synthesise(Design& design, const std::filesystem::path& folder) {
  if (!run_yosys(folder)) return;
  const Sections sections = read_sections(folder / "cells.txt");
  if (!sections.contains("tandem_top")) throw std::runtime_error("Yosys gave no cell counts");
  for (Kernel& kernel : design.kernels) kernel.synthesised = counts_of(sections, kernel.module_name);
  design.synthesised = counts_of(sections, "tandem_top");
  design.longest_path_ns = read_longest_path(folder / "paths.txt");
  for (const char* name : {"cells.txt", "paths.txt"}) std::filesystem::remove(folder / name);
}

}  // namespace tandem::bitstream
