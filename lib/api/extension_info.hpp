// The device queries that extensions added, some of which OpenCL 3.1 has made core.
#pragma once

#include "api/info.hpp"
#include "core/device.hpp"

namespace tandem {

// Fails with CL_INVALID_VALUE for any other name.
Info describe_extension(Device& device, cl_device_info name);

}  // namespace tandem
