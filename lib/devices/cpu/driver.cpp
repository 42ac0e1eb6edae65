#include "devices/cpu/driver.hpp"

#include "devices/cpu/builtin_kernels.hpp"
#include "devices/cpu/launch.hpp"
#include "devices/cpu/machine.hpp"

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

void CpuDriver::prepare(Launch& launch) { plan_launch(launch, traits_); }

}  // namespace tandem::cpu
