// What the platform's, the devices' and the contexts' entry points share.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/platform.hpp"

namespace tandem {

// 3.1 includes SPIR-V, so without the compiler it is 3.0.
cl_version platform_version();
std::string version_text(cl_version version);

// Fails if there is none.
std::vector<Ref<Device>> devices_of_type(Platform& platform, cl_device_type type);

std::string joined_names(std::span<const cl_name_version> entries, char separator);

}  // namespace tandem
