#include "core/device.hpp"

namespace tandem {

Device::Device(std::unique_ptr<Driver> driver)
    : driver_(std::move(driver)),
      traits_(driver_->traits()),
      extensions_(offered_extensions(traits_.extensions)) {}

Device::Device(std::unique_ptr<Driver> driver, Device& parent,
               std::vector<cl_device_partition_property> partition)
    : Device(std::move(driver)) {
  parent_ = parent;
  partition_ = std::move(partition);
}

}  // namespace tandem
