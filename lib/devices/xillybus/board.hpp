// One board: the kernels in its logic, and the commands that it carries out.
#pragma once

#include <memory>
#include <optional>

#include "core/driver.hpp"
#include "devices/xillybus/manifest.hpp"
#include "devices/xillybus/parameters.hpp"
#include "devices/xillybus/shell.hpp"

namespace tandem::xillybus {

// A program's kernels, each with the logic that stands for it.
struct LogicProgram final : Executable {
  std::span<const KernelInfo> kernels() const override { return infos; }

  std::vector<KernelInfo> infos;
  std::vector<LogicKernel> logic;
};

inline const LogicKernel& logic_of(const Launch& launch) {
  return static_cast<const LogicProgram&>(*launch.executable).logic[launch.kernel];
}

// Construct it and run commands on one thread at a time, which must block SIGPIPE.
class Board {
 public:
  explicit Board(Parameters parameters);

  const std::vector<LogicKernel>& kernels() const { return kernels_; }
  bool takes_halves() const { return takes_halves_; }
  // The most that any kernel can have.
  size_t local_bytes() const;
  bool simulated() const { return simulated_; }
  size_t memory_bytes() const { return shell_ ? shell_->memory().size() : 0; }

  std::unique_ptr<Storage> allocate(size_t bytes) {
    return has_pipelines_ ? shell_->memory().allocate(bytes) : nullptr;
  }

  // Returns the cycles that the shell counted.
  uint64_t run(const Command& command);

 private:
  void find_shell(const Manifest& expected);
  void run_rows(const LogicKernel& kernel, const Launch& launch);

  Parameters parameters_;
  std::unique_ptr<Shell> shell_;  // null if the logic is all plain
  std::vector<LogicKernel> kernels_;
  bool simulated_ = false;
  bool takes_halves_ = false;
  bool has_pipelines_ = false;  // in the shell; engines take their pages from the host
};

}  // namespace tandem::xillybus
