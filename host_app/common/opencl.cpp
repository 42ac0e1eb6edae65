#include "common/opencl.hpp"

#include <stdexcept>
#include <vector>

namespace tandem::host {

cl::Device find_device(const std::string& platform_name, unsigned index) {
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(0, nullptr, &platform_count) != CL_SUCCESS || platform_count == 0) {
    throw std::runtime_error("no OpenCL platform; set OCL_ICD_VENDORS to a folder that holds an .icd file");
  }
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);

  std::string seen;
  size_t skipped = 0;
  for (const cl::Platform& platform : platforms) {
    const std::string name = platform.getInfo<CL_PLATFORM_NAME>();
    seen += "\n  " + name;
    if (name.find(platform_name) == std::string::npos) continue;
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    if (index - skipped < devices.size()) return devices[index - skipped];
    skipped += devices.size();
    seen += " (" + std::to_string(devices.size()) + " devices)";
  }
  throw std::runtime_error("no device " + std::to_string(index) + " on a platform named like '" +
                           platform_name + "'; the platforms are:" + seen);
}

std::string explain(const std::exception& error) {
  std::string text = error.what();
  if (const auto* call = dynamic_cast<const cl::Error*>(&error)) {
    text += " failed with error " + std::to_string(call->err());
  }
  if (const auto* build = dynamic_cast<const cl::BuildError*>(&error)) {
    for (const auto& [device, log] : build->getBuildLog()) text += "\n" + log;
  }
  return text;
}

}  // namespace tandem::host
