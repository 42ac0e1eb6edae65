// A device is a driver with a handle.
#pragma once

#include <memory>
#include <vector>

#include "core/driver.hpp"
#include "core/extensions.hpp"
#include "core/object.hpp"

namespace tandem {

class Device : public ApiObject<cl_device_id, Kind::device, CL_INVALID_DEVICE> {
 public:
  explicit Device(std::unique_ptr<Driver> driver);
  Device(std::unique_ptr<Driver> driver, Device& parent, std::vector<cl_device_partition_property> partition);

  Driver& driver() const { return *driver_; }
  const DeviceTraits& traits() const { return traits_; }
  const Extensions& extensions() const { return extensions_; }
  // Both depend on whether the compiler is installed.
  bool accepts_spirv() const;
  cl_version version() const;

  Device* parent() const { return parent_.get(); }
  Device& root() { return parent_ ? parent_->root() : *this; }
  // It is `whole`, or was cut from it in any number of steps.
  bool is_part_of(const Device& whole) const {
    return this == &whole || (parent_ && parent_->is_part_of(whole));
  }
  // The properties that made this sub-device.
  const std::vector<cl_device_partition_property>& partition() const { return partition_; }

 private:
  Ref<Device> parent_;
  std::unique_ptr<Driver> driver_;
  const DeviceTraits& traits_;
  Extensions extensions_;
  std::vector<cl_device_partition_property> partition_;
};

}  // namespace tandem
