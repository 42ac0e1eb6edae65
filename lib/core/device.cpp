#include "core/device.hpp"

#include <algorithm>

#include "core/compiler.hpp"

namespace tandem {
namespace {

constexpr const char* spirv_extensions[] = {"cl_khr_il_program", "cl_khr_spirv_linkonce_odr",
                                            "cl_khr_spirv_no_integer_wrap_decoration",
                                            "cl_khr_spirv_queries"};

// The core does all their work, for a device that sees the host's memory as it is.
constexpr cl_device_svm_capabilities whole_memory = CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS;
constexpr const char* pointer_extensions[] = {"cl_ext_buffer_device_address",
                                              "cl_intel_unified_shared_memory", "cl_khr_unified_svm"};

Extensions extensions_of(const DeviceTraits& traits, bool accepts_spirv) {
  std::vector<std::string> names = traits.extensions;
  if (accepts_spirv) names.insert(names.end(), std::begin(spirv_extensions), std::end(spirv_extensions));
  if constexpr (is_full_build) {
    if (std::ranges::count(names, "cl_khr_command_buffer"))
      names.emplace_back("cl_khr_command_buffer_mutable_dispatch");
    if ((traits.svm & whole_memory) == whole_memory && !traits.has_own_memory)
      names.insert(names.end(), std::begin(pointer_extensions), std::end(pointer_extensions));
  }
  return offered_extensions(names);
}

}  // namespace

Device::Device(std::unique_ptr<Driver> driver)
    : driver_(std::move(driver)),
      traits_(driver_->traits()),
      extensions_(extensions_of(traits_, accepts_spirv())) {}

Device::Device(std::unique_ptr<Driver> driver, Device& parent,
               std::vector<cl_device_partition_property> partition)
    : Device(std::move(driver)) {
  parent_ = parent;
  partition_ = std::move(partition);
}

bool Device::accepts_spirv() const { return traits_.compiles_source && compiler_available(); }

cl_version Device::version() const {
  return CL_MAKE_VERSION(3, traits_.version == 310 && accepts_spirv() ? 1 : 0, 0);
}

}  // namespace tandem
