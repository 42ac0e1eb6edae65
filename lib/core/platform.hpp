// The platform, and the devices that POCL_DEVICES names.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "core/device.hpp"

namespace tandem {

class Platform : public ApiObject<cl_platform_id, Kind::platform, CL_INVALID_PLATFORM> {
 public:
  static Platform& instance();

  // Loads the drivers on first use.
  const std::vector<Ref<Device>>& devices();

 private:
  Platform() = default;

  std::once_flag loaded_;
  std::vector<Ref<Device>> devices_;
};

// The folder of the driver modules and the compiler, found from the place of libtandem.so.
TANDEM_EXPORT const std::string& module_directory();

// share/tandem of the same installation.
TANDEM_EXPORT std::string share_directory();

// Nanoseconds on the clock that profiling and the timer queries share.
TANDEM_EXPORT cl_ulong now();

}  // namespace tandem
