#include "devices/cpu/driver.hpp"

#include "devices/cpu/builtin_kernels.hpp"
#include "devices/cpu/launch.hpp"
#include "devices/cpu/machine.hpp"
#include "devices/cpu/tiling.hpp"

namespace tandem::cpu {

CpuDriver::CpuDriver(DeviceTraits traits) : traits_(std::move(traits)) {
  traits_.builtin_kernels = builtin_kernel_names();
}

cl_uint CpuDriver::clock_mhz() const { return processor_mhz(); }

void CpuDriver::check_binary(const Module& module) { LoadedProgram::check_binary(module); }

std::shared_ptr<Executable> CpuDriver::load(const std::shared_ptr<const Module>& module) {
  return std::make_shared<LaunchableProgram>(module);
}

std::shared_ptr<Executable> CpuDriver::load_builtin(std::span<const std::string> names) {
  return load(builtin_module(names));
}

Size3 CpuDriver::group_size_for(const KernelInfo& kernel, const Size3& global) const {
  return choose_group_size(global, traits_.max_group_size, traits_.compute_units, kernel.needs_uniform_groups,
                           kernel.required_sub_group_size);
}

void CpuDriver::prepare(Launch& launch) {
  const KernelInfo& kernel = launch.executable->kernels()[launch.kernel];
  if (launch.range.local[0] == 0 && kernel.required_sub_group_size) {
    launch.range.local = group_size_for(kernel, launch.range.global);
  }
  plan_launch(launch, traits_);
}

}  // namespace tandem::cpu
