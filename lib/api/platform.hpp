// What the platform's, the devices' and the contexts' entry points share.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/platform.hpp"

namespace tandem {

inline constexpr cl_version opencl_version = CL_MAKE_VERSION(3, 0, 0);
inline constexpr const char* version_text = "OpenCL 3.0 Tandem " TANDEM_VERSION;

// A null handle means our platform.
Platform& checked_platform(cl_platform_id handle);

// Fails if there is none.
std::vector<Ref<Device>> devices_of_type(Platform& platform, cl_device_type type);

std::string joined_names(std::span<const cl_name_version> entries, char separator);

}  // namespace tandem
