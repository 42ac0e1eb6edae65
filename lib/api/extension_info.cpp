#include "api/extension_info.hpp"

#include <charconv>

#include "api/mutable_commands.hpp"
#include "api/newer_names.hpp"
#include "api/unified_memory.hpp"
#include "binary/digest.hpp"
#include "binary/spirv_support.hpp"
#include "core/platform.hpp"
#include "core/queue.hpp"

namespace tandem {
namespace {

std::vector<cl_name_version> il_versions(const Device& device) {
  std::vector<cl_name_version> versions;
  for (cl_uint minor = 0; device.accepts_spirv() && minor <= spirv::last_minor_version; ++minor) {
    versions.push_back(name_version("SPIR-V", CL_MAKE_VERSION(1, minor, 0)));
  }
  return versions;
}

std::string il_names(const Device& device) {
  std::string names;
  for (const cl_name_version& il : il_versions(device)) {
    names += (names.empty() ? "SPIR-V_1." : " SPIR-V_1.") + std::to_string(CL_VERSION_MINOR(il.version));
  }
  return names;
}

template <class T, class Offers>
Info spirv_items(const Device& device, const Offers& offers) {
  std::vector<T> items;
  for (const auto& [item, needs] : offers) {
    if (device.accepts_spirv() && (needs.empty() || device.extensions().has(needs))) items.push_back(item);
  }
  return Info::array<T>(items);
}

// `type` is as the features spell it: "fp32".
Info float_atomics(const Extensions& offered, const std::string& type) {
  constexpr std::pair<const char*, cl_bitfield> operations[] = {
      {"_global_atomic_load_store", CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT},
      {"_global_atomic_add", CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT},
      {"_global_atomic_min_max", CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT},
      {"_local_atomic_load_store", CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT},
      {"_local_atomic_add", CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT},
      {"_local_atomic_min_max", CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT},
  };
  cl_bitfield capabilities = 0;
  for (const auto& [operation, bit] : operations) {
    if (offered.has("__opencl_c_ext_" + type + operation)) capabilities |= bit;
  }
  // Loads and stores of the wider types are core, and have no feature.
  if (capabilities && type != "fp16") {
    capabilities |= CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT;
  }
  return Info::of<cl_bitfield>(capabilities);
}

cl_bitfield dot_product_inputs(const Extensions& offered) {
  const std::string feature = "__opencl_c_integer_dot_product_input_4x8bit";
  return (offered.has(feature) ? CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR : 0) |
         (offered.has(feature + "_packed") ? CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR : 0);
}

#ifndef TANDEM_SMALL
// A device with memory of its own reaches only the pinned part of the host's, and has no atomics in common
// with the host.
cl_bitfield intel_memory_access(const Device& device, cl_device_info kind) {
  constexpr cl_bitfield alone =
      CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL;
  constexpr cl_bitfield concurrent = CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
                                     CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
  if (!device.extensions().has(intel_memory_extension)) return 0;
  if (!device.traits().has_own_memory) return alone | concurrent;
  return kind == CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL ? 0 : alone;
}
#endif

using Uuid = std::array<cl_uchar, CL_UUID_SIZE_KHR>;

// A hash of the text, marked as RFC 9562's version 8.
Uuid uuid_of(const std::string& text) {
  const std::string digits = digest(text);
  Uuid uuid{};
  for (size_t i = 0; i < uuid.size(); ++i) std::from_chars(&digits[2 * i], &digits[2 * i + 2], uuid[i], 16);
  uuid[6] = (uuid[6] & 0x0F) | 0x80;
  uuid[8] = (uuid[8] & 0x3F) | 0x80;
  return uuid;
}

// Its name, and how many devices of that name come before it. A sub-device shares its root's.
Uuid device_uuid(Device& device) {
  unsigned namesakes = 0;
  for (const Ref<Device>& other : Platform::instance().devices()) {
    if (other.get() == &device.root()) break;
    namesakes += other->traits().name == device.traits().name;
  }
  return uuid_of(device.traits().vendor + "\n" + device.traits().name + "\n" + std::to_string(namesakes));
}

}  // namespace

Info describe_extension(Device& device, cl_device_info name) {
  const Extensions& offered = device.extensions();
  const bool records = is_full_build && offered.has("cl_khr_command_buffer");
  switch (name) {
    case CL_DEVICE_IL_VERSION: return Info::text(il_names(device));
    case CL_DEVICE_ILS_WITH_VERSION: return Info::array<cl_name_version>(il_versions(device));
    case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR:
      if (!device.accepts_spirv()) return Info::array<const char*>({});
      return Info::array<const char*>(spirv::instruction_sets);
    case CL_DEVICE_SPIRV_EXTENSIONS_KHR: return spirv_items<const char*>(device, spirv::extensions);
    case CL_DEVICE_SPIRV_CAPABILITIES_KHR: return spirv_items<cl_uint>(device, spirv::capabilities);

    case CL_DEVICE_UUID_KHR: return Info::of<Uuid>(device_uuid(device));
    case CL_DRIVER_UUID_KHR: return Info::of<Uuid>(uuid_of("Tandem " TANDEM_VERSION));
    case CL_DEVICE_LUID_VALID_KHR: return Info::of<cl_bool>(false);
    case CL_DEVICE_LUID_KHR: return Info::of<std::array<cl_uchar, CL_LUID_SIZE_KHR>>({});
    case CL_DEVICE_NODE_MASK_KHR: return Info::of<cl_uint>(0);

    case CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR:
      return Info::of<cl_bitfield>(records ? CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
                                                 CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR |
                                                 (offered.has("__opencl_c_device_enqueue")
                                                      ? CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR
                                                      : 0)
                                           : 0);
    case CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR:
      return Info::of<cl_command_queue_properties>(records ? host_queue_properties : 0);
    case CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR:
      return Info::of<cl_command_queue_properties>(0);

    case CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT: return float_atomics(offered, "fp16");
    case CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT: return float_atomics(offered, "fp32");
    case CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT: return float_atomics(offered, "fp64");

    case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
      return Info::of<cl_bitfield>(dot_product_inputs(offered));
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
      return Info::of<cl_device_integer_dot_product_acceleration_properties_khr>({});

    case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
      if (!offered.has("cl_intel_required_subgroup_size")) return Info::array<size_t>({});
      return Info::array<size_t>(
          std::vector<size_t>(sub_group_sizes.begin(),
                              std::ranges::upper_bound(sub_group_sizes, device.traits().max_sub_group_size)));

#ifndef TANDEM_SMALL
    case CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR:
      return Info::of<cl_bitfield>(records ? mutable_fields : 0);
    case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT:  // what -cl-std=CLC++ means; 2021 does not fit a
                                                        // version
      return Info::of<cl_version>(offered.has("cl_ext_cxx_for_opencl") ? CL_MAKE_VERSION(1, 0, 0) : 0);

    case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:
      return Info::of<cl_bitfield>(intel_memory_access(device, name));
    case CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR:
      if (offered.has(unified_svm_extension)) return Info::array<cl_bitfield>(svm_types());
      return Info::array<cl_bitfield>(std::vector<cl_bitfield>(svm_types().size()));
    case CL_DEVICE_SVM_CONCURRENT_ACCESS_ATOM_SIZE_KHR:
      return Info::of<size_t>(offered.has(unified_svm_extension));
#endif

    default: fail(CL_INVALID_VALUE, "unknown device query", name);
  }
}

}  // namespace tandem
