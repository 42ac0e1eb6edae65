#include "core/extensions.hpp"

#include <algorithm>

namespace tandem {
namespace {

constexpr cl_version first_version = CL_MAKE_VERSION(1, 0, 0);

enum class Role {
  base,       // every device has it, and kernels see its macro
  base_host,  // every device has it, and it concerns the host alone
  host,       // a device may have it, and it concerns the host alone
  language,   // a device may have it, and kernels see its macro
};

struct Registered {
  std::string_view name;
  Role role;
  cl_version version = first_version;
};

// What is not listed here is optional, is seen by kernels, and is at its first version.
constexpr Registered registry[] = {
    {"cl_khr_icd", Role::base_host},
    {"cl_khr_extended_versioning", Role::base_host},
    {"cl_khr_create_command_queue", Role::base_host},
    {"cl_khr_byte_addressable_store", Role::base},
    {"cl_khr_command_buffer", Role::host, CL_MAKE_VERSION(0, 9, 8)},
    {"cl_khr_device_uuid", Role::host},
    {"cl_khr_suggested_local_work_size", Role::host},
    {"cl_khr_image2d_from_buffer", Role::host},
    {"cl_khr_integer_dot_product", Role::language, CL_MAKE_VERSION(2, 0, 0)},
    {"cl_tandem_event_cycles", Role::host},
#ifndef TANDEM_SMALL
    {"cl_ext_buffer_device_address", Role::host, CL_MAKE_VERSION(1, 0, 2)},
    {"cl_intel_global_variable_access", Role::host},
    {"cl_intel_unified_shared_memory", Role::host, CL_MAKE_VERSION(1, 1, 0)},
    {"cl_khr_command_buffer_mutable_dispatch", Role::host, CL_MAKE_VERSION(0, 9, 5)},
    {"cl_khr_unified_svm", Role::host, CL_MAKE_VERSION(0, 9, 0)},
#endif
};

// It comes with the work-group collectives. The conformance suite refuses a device that lists its name.
constexpr std::string_view unlisted = "cl_khr_work_group_uniform_arithmetic";

Registered registered(std::string_view name) {
  const auto* found = std::ranges::find(registry, name, &Registered::name);
  return found == std::end(registry) ? Registered{name, Role::language} : *found;
}

}  // namespace

cl_name_version name_version(std::string_view name, cl_version version) {
  cl_name_version entry{version, {}};
  name.copy(entry.name, sizeof entry.name - 1);
  return entry;
}

bool Extensions::has(std::string_view name) const {
  if (is_full_build && name == unlisted) name = "__opencl_c_work_group_collective_functions";
  const auto is_it = [name](const cl_name_version& entry) { return entry.name == name; };
  return std::ranges::any_of(extensions, is_it) || std::ranges::any_of(features, is_it);
}

std::vector<std::string> Extensions::language_names() const {
  std::vector<std::string> names;
  for (const cl_name_version& entry : extensions) {
    const Role role = registered(entry.name).role;
    if (role == Role::base || role == Role::language) names.emplace_back(entry.name);
  }
  for (const cl_name_version& entry : features) names.emplace_back(entry.name);
  if (is_full_build && has(unlisted)) names.emplace_back(unlisted);
  return names;
}

Extensions offered_extensions(std::span<const std::string> names) {
  Extensions offered;
  for (const Registered& entry : registry) {
    if (entry.role != Role::base && entry.role != Role::base_host) continue;
    offered.extensions.push_back(name_version(entry.name, entry.version));
  }
  for (const std::string& name : names) {
    if (offered.has(name)) continue;
    if (name.starts_with("__opencl_c_")) {
      offered.features.push_back(name_version(name, CL_MAKE_VERSION(3, 0, 0)));
    } else {
      offered.extensions.push_back(name_version(name, registered(name).version));
    }
  }
  return offered;
}

}  // namespace tandem
