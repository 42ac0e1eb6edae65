// Khronos's C++ bindings, and the steps that all of the host programs take.
#pragma once

#define CL_ENABLE_BETA_EXTENSIONS
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <exception>
#include <string>

namespace tandem::host {

// Device number `index`, counted over the platforms whose name contains `platform_name`.
cl::Device find_device(const std::string& platform_name, unsigned index);

// The call, error code and build log, where the exception has them.
std::string explain(const std::exception& error);

}  // namespace tandem::host
