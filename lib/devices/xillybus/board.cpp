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
  kernels_ = parse_manifest(shell_->manifest_text(), "the manifest in the logic").shell_kernels;
  has_pipelines_ = kernels_.empty() || !std::ranges::all_of(kernels_, &LogicKernel::is_engine);
  for (const LogicKernel& kernel : expected.shell_kernels) {
    if (std::ranges::any_of(kernels_, [&](const LogicKernel& held) { return same_kernel(held, kernel); }))
      continue;
    fail(CL_DEVICE_NOT_FOUND, "the loaded logic does not hold the kernel " + kernel.info.name + " of " +
                                  parameters_.manifest +
                                  ": load the bitstream that was made with that manifest");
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
    const LogicKernel& kernel = logic_of(launch);
    if (kernel.plain) {
      run_plain(shell_.get(), parameters_, kernel, launch);
    } else if (kernel.is_engine()) {
      run_in_engine(*shell_, kernel, launch, parameters_.timeout);
    } else {
      run_in_shell(*shell_, kernel, launch);
    }
  }
  return shell_ ? shell_->take_cycles() : 0;
}

}  // namespace tandem::xillybus
