#include "devices/xillybus/board.hpp"

#include <algorithm>

#include "devices/xillybus/launch.hpp"
#include "devices/xillybus/transfers.hpp"

namespace tandem::xillybus {
namespace {

bool same_kernel(const LogicKernel& a, const LogicKernel& b) {
  return a.info.name == b.info.name && a.hash == b.hash && a.inputs == b.inputs && a.outputs == b.outputs &&
         a.scalars == b.scalars && a.results == b.results;
}

}  // namespace

Board::Board(Parameters parameters) : parameters_(std::move(parameters)) {
  Manifest manifest{.has_shell = true};
  if (!parameters_.manifest.empty()) manifest = read_manifest(parameters_.manifest);
  if (manifest.has_shell) find_shell(manifest);
  for (LogicKernel& kernel : manifest.plain_kernels) {
    const auto same_name = [&](const LogicKernel& other) { return other.info.name == kernel.info.name; };
    if (std::ranges::any_of(kernels_, same_name)) {
      fail(CL_DEVICE_NOT_FOUND, parameters_.manifest + ": the shell too has a kernel " + kernel.info.name);
    }
    simulated_ |= test_plain(parameters_, kernel);
    kernels_.push_back(std::move(kernel));
  }
}

void Board::find_shell(const Manifest& expected) {
  shell_ = std::make_unique<Shell>(LinkFiles{parameters_.path(parameters_.write_file),
                                             parameters_.path(parameters_.read_file), parameters_.timeout});
  simulated_ = shell_->simulated();
  const Manifest manifest = parse_manifest(shell_->manifest_text(), "the manifest in the logic");
  kernels_ = manifest.shell_kernels;
  takes_halves_ = manifest.version >= 3;
  has_pipelines_ = kernels_.empty() || !std::ranges::all_of(kernels_, &LogicKernel::is_engine);
  for (const LogicKernel& kernel : expected.shell_kernels) {
    if (std::ranges::any_of(kernels_, [&](const LogicKernel& held) { return same_kernel(held, kernel); }))
      continue;
    fail(CL_DEVICE_NOT_FOUND, "the loaded logic does not hold the kernel " + kernel.info.name + " of " +
                                  parameters_.manifest +
                                  ": load the bitstream that was made with that manifest");
  }
}

size_t Board::local_bytes() const {
  size_t most = logic_local_bytes;
  for (const LogicKernel& kernel : kernels_) {
    const size_t arguments =
        std::ranges::count(kernel.info.arguments, ArgumentKind::local_pointer, &ArgumentInfo::kind);
    most = std::max<size_t>(most, kernel.info.local_bytes + arguments * kernel.engine.local_argument_bytes);
  }
  return most;
}

void Board::run_rows(const LogicKernel& kernel, const Launch& launch) {
  const Launch row{launch.executable, launch.kernel, range_in_logic(kernel, launch.range), launch.arguments,
                   launch.values};
  const Size3& size = launch.range.global;
  for (size_t left = kernel.rows == Rows::one_by_one ? size[1] * size[2] : 1; left > 0; --left) {
    if (kernel.plain) {
      run_plain(shell_.get(), parameters_, kernel, row);
    } else if (kernel.is_engine()) {
      run_in_engine(*shell_, kernel, row, parameters_.timeout);
    } else {
      run_in_shell(*shell_, kernel, row);
    }
  }
}

uint64_t Board::run(const Command& command) {
  if (shell_) shell_->take_cycles();
  if (const auto* copy = std::get_if<Copy>(&command)) {
    run_copy(shell_.get(), *copy);
  } else if (const auto* fill = std::get_if<Fill>(&command)) {
    run_fill(shell_.get(), *fill);
  } else {
    const auto& launch = std::get<Launch>(command);
    run_rows(logic_of(launch), launch);
  }
  return shell_ ? shell_->take_cycles() : 0;
}

}  // namespace tandem::xillybus
