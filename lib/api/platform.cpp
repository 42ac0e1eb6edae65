// The platform, and the list of its devices.
#include "api/platform.hpp"

#include <algorithm>

#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/info.hpp"
#include "api/newer_names.hpp"
#include "api/unified_memory.hpp"
#include "core/compiler.hpp"
#include "core/settings.hpp"

namespace tandem {
namespace {

// Those that every device has.
std::vector<cl_name_version> common_extensions() {
  const std::vector<Ref<Device>>& devices = Platform::instance().devices();
  if (devices.empty()) return offered_extensions({}).extensions;
  std::vector<cl_name_version> common;
  for (const cl_name_version& entry : devices.front()->extensions().extensions) {
    const auto has_it = [&](const Ref<Device>& device) { return device->extensions().has(entry.name); };
    if (std::ranges::all_of(devices, has_it)) common.push_back(entry);
  }
  return common;
}

Info describe(cl_platform_info name) {
  switch (name) {
    case CL_PLATFORM_PROFILE: return Info::text(compiler_available() ? "FULL_PROFILE" : "EMBEDDED_PROFILE");
    case CL_PLATFORM_VERSION: return Info::text(version_text(platform_version()));
    case CL_PLATFORM_NUMERIC_VERSION: return Info::of<cl_version>(platform_version());
    case CL_PLATFORM_NAME:
      return Info::text(settings().platform_name.empty() ? "Tandem" : settings().platform_name);
    case CL_PLATFORM_VENDOR: return Info::text("Tandem");
    case CL_PLATFORM_EXTENSIONS: return Info::text(joined_names(common_extensions(), ' '));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return Info::array<cl_name_version>(common_extensions());
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return Info::of<cl_ulong>(1);
    case CL_PLATFORM_ICD_SUFFIX_KHR: return Info::text("TANDEM");
#ifndef TANDEM_SMALL
    case CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR: return Info::array<cl_bitfield>(svm_types());
#endif
    default: fail(CL_INVALID_VALUE, "unknown platform query", name);
  }
}

}  // namespace

cl_version platform_version() { return CL_MAKE_VERSION(3, compiler_available() ? 1 : 0, 0); }

std::string version_text(cl_version version) {
  return "OpenCL 3." + std::to_string(CL_VERSION_MINOR(version)) + " Tandem " TANDEM_VERSION;
}

std::vector<Ref<Device>> devices_of_type(Platform& platform, cl_device_type type) {
  constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                   CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  if (type != CL_DEVICE_TYPE_ALL && (type == 0 || (type & ~known))) {
    fail(CL_INVALID_DEVICE_TYPE, "unknown device type", type);
  }
  std::vector<Ref<Device>> devices;
  for (const Ref<Device>& device : platform.devices()) {
    const bool is_default = device == platform.devices().front();
    if (type & (device->traits().type | (is_default ? CL_DEVICE_TYPE_DEFAULT : 0))) devices.push_back(device);
  }
  require(!devices.empty(), CL_DEVICE_NOT_FOUND, "POCL_DEVICES gives no device of that type");
  return devices;
}

std::string joined_names(std::span<const cl_name_version> entries, char separator) {
  std::string names;
  for (const cl_name_version& entry : entries) {
    if (!names.empty()) names += separator;
    names += entry.name;
  }
  return names;
}

}  // namespace tandem

using namespace tandem;

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return guarded([&] {
    require(platforms ? capacity > 0 : count != nullptr, CL_INVALID_VALUE, "there is no room for the answer");
    install_dispatch_table();
    if (platforms) *platforms = Platform::instance().handle();
    if (count) *count = 1;
  });
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity, void* value,
                         size_t* size) {
  return guarded([&] {
    if (platform) checked<Platform>(platform);
    describe(name).deliver(capacity, value, size);
  });
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                      cl_uint* count) {
  return guarded([&] {
    Platform& owner = platform ? checked<Platform>(platform) : Platform::instance();
    require(devices ? capacity > 0 : count != nullptr, CL_INVALID_VALUE, "there is no room for the answer");
    if (count) *count = 0;
    const std::vector<Ref<Device>> found = devices_of_type(owner, type);
    for (size_t i = 0; devices && i < capacity && i < found.size(); ++i) devices[i] = found[i]->handle();
    if (count) *count = found.size();
  });
}
