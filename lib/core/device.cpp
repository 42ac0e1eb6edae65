#include "core/device.hpp"

#include "core/compiler.hpp"

namespace tandem {
namespace {

constexpr const char* spirv_extensions[] = {"cl_khr_il_program", "cl_khr_spirv_linkonce_odr",
                                            "cl_khr_spirv_no_integer_wrap_decoration",
                                            "cl_khr_spirv_queries"};

Extensions extensions_of(const DeviceTraits& traits, bool accepts_spirv) {
  std::vector<std::string> names = traits.extensions;
  if (accepts_spirv) names.insert(names.end(), std::begin(spirv_extensions), std::end(spirv_extensions));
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
