// clGetDeviceInfo.
#include <algorithm>

#include "api/device_queue.hpp"
#include "api/entry.hpp"
#include "api/extension_info.hpp"
#include "api/info.hpp"
#include "api/pipe.hpp"
#include "api/platform.hpp"
#include "core/compiler.hpp"
#include "core/host_memory.hpp"
#include "core/image_limits.hpp"
#include "core/queue.hpp"
#include "core/settings.hpp"

namespace tandem {
namespace {

constexpr cl_name_version language_versions[] = {
    {CL_MAKE_VERSION(1, 0, 0), "OpenCL C"}, {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"}, {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"},
    {CL_MAKE_VERSION(3, 1, 0), "OpenCL C"},
};

// OpenCL C 2.0 has no optional features.
Info languages_of(const Device& device) {
  const std::span listed(language_versions, std::ranges::upper_bound(language_versions, device.version(), {},
                                                                     &cl_name_version::version));
  if (is_full_build && device.extensions().has("__opencl_c_pipes") &&
      device.extensions().has("__opencl_c_device_enqueue")) {
    std::vector<cl_name_version> all(listed.begin(), listed.end());
    all.insert(all.begin() + 3, {CL_MAKE_VERSION(2, 0, 0), "OpenCL C"});
    return Info::array<cl_name_version>(all);
  }
  return Info::array<cl_name_version>(listed);
}

std::vector<cl_name_version> builtin_kernels(const DeviceTraits& traits) {
  std::vector<cl_name_version> kernels;
  kernels.reserve(traits.builtin_kernels.size());
  for (const std::string& name : traits.builtin_kernels) {
    kernels.push_back(name_version(name, CL_MAKE_VERSION(1, 0, 0)));
  }
  return kernels;
}

// Not from the list with versions, which cuts long names short.
std::string builtin_kernel_names(const DeviceTraits& traits) {
  std::string names;
  for (const std::string& name : traits.builtin_kernels) names += (names.empty() ? "" : ";") + name;
  return names;
}

// Asking for the domains reads the machine's topology, which only these two queries pay for.
cl_device_affinity_domain affinity_domains(const Device& device) {
  if (!device.traits().partitions) return 0;
  cl_device_affinity_domain domains = 0;
  for (cl_device_affinity_domain domain = CL_DEVICE_AFFINITY_DOMAIN_NUMA;
       domain < CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE; domain <<= 1) {
    if (device.driver().affinity_domains(domain).size() > 1) domains |= domain;
  }
  return domains ? domains | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE : 0;
}

std::vector<cl_device_partition_property> partition_kinds(const Device& device) {
  if (!device.traits().partitions) return {0};
  std::vector<cl_device_partition_property> kinds{CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS};
  if (affinity_domains(device)) kinds.push_back(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
  return kinds;
}

Info describe(Device& device, cl_device_info name) {
  const DeviceTraits& traits = device.traits();
  const Extensions& offered = device.extensions();
  const bool compiles = traits.compiles_source && compiler_available();
  const auto number = [](cl_uint value) { return Info::of<cl_uint>(value); };
  const auto truth = [](bool value) { return Info::of<cl_bool>(value); };
  const auto size = [](size_t value) { return Info::of<size_t>(value); };
  const auto image_number = [&](cl_uint limit) { return number(traits.images ? limit : 0); };
  const auto image_size = [&](size_t limit) { return size(traits.images ? limit : 0); };
  const auto has_pipes = [&] { return is_full_build && offered.has("__opencl_c_pipes"); };
  const auto enqueues = [&] { return is_full_build && offered.has("__opencl_c_device_enqueue"); };
  const auto lanes = [&](cl_uint bytes) { return number(std::clamp(traits.vector_bytes / bytes, 1U, 16U)); };

  switch (name) {
    case CL_DEVICE_TYPE: return Info::of<cl_device_type>(traits.type);
    case CL_DEVICE_NAME: return Info::text(traits.name);
    case CL_DEVICE_VENDOR: return Info::text(traits.vendor);
    case CL_DEVICE_VENDOR_ID: return number(traits.vendor_id);
    case CL_DEVICE_PLATFORM: return Info::of<cl_platform_id>(Platform::instance().handle());
    case CL_DEVICE_PROFILE:
      return Info::text(traits.embedded_profile || !compiles ? "EMBEDDED_PROFILE" : "FULL_PROFILE");
    case CL_DRIVER_VERSION:
      return Info::text(settings().driver_version.empty() ? TANDEM_VERSION : settings().driver_version);
    case CL_DEVICE_VERSION: return Info::text(version_text(device.version()));
    case CL_DEVICE_NUMERIC_VERSION: return Info::of<cl_version>(device.version());
    // The form that the specification gives to "no submission to Khronos".
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return Info::text("v0000-01-01-00");
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: return truth(true);

    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE: return truth(compiles);
    case CL_DEVICE_OPENCL_C_VERSION: return Info::text("OpenCL C 1.2 Tandem");
    case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR: return Info::of<cl_version>(CL_MAKE_VERSION(1, 2, 0));
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: return languages_of(device);
    case CL_DEVICE_OPENCL_C_FEATURES: return Info::array<cl_name_version>(offered.features);
    case CL_DEVICE_EXTENSIONS: return Info::text(joined_names(offered.extensions, ' '));
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return Info::array<cl_name_version>(offered.extensions);
    case CL_DEVICE_BUILT_IN_KERNELS: return Info::text(builtin_kernel_names(traits));
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
      return Info::array<cl_name_version>(builtin_kernels(traits));

    case CL_DEVICE_MAX_COMPUTE_UNITS: return number(traits.compute_units);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return number(device.driver().clock_mhz());
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return number(3);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return size(traits.max_group_size);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return Info::of<Size3>({traits.max_group_size, traits.max_group_size,
                              std::min(traits.max_group_size, traits.max_group_depth)});
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return size(traits.preferred_group_multiple);
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: return truth(traits.non_uniform_groups);
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
      return truth(offered.has("__opencl_c_work_group_collective_functions"));
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
      return truth(offered.has("__opencl_c_generic_address_space"));
    case CL_DEVICE_EXECUTION_CAPABILITIES:
      return Info::of<cl_device_exec_capabilities>(CL_EXEC_KERNEL |
                                                   (traits.native_kernels ? CL_EXEC_NATIVE_KERNEL : 0));
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
      return Info::of<cl_command_queue_properties>(host_queue_properties);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return size(1);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return size(traits.max_parameter_bytes);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return size(traits.printf_buffer_bytes);

    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR: return lanes(1);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT: return lanes(2);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return lanes(4);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG: return lanes(8);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return traits.double_fp ? lanes(8) : number(0);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: return traits.half_fp ? lanes(2) : number(0);
    case CL_DEVICE_SINGLE_FP_CONFIG: return Info::of<cl_device_fp_config>(traits.single_fp);
    case CL_DEVICE_DOUBLE_FP_CONFIG: return Info::of<cl_device_fp_config>(traits.double_fp);
    case CL_DEVICE_HALF_FP_CONFIG: return Info::of<cl_device_fp_config>(traits.half_fp);

    case CL_DEVICE_ADDRESS_BITS: return number(traits.address_bits);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return truth(!traits.has_own_memory);
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT: return truth(false);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return Info::of<cl_ulong>(traits.global_memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return Info::of<cl_ulong>(traits.max_allocation_bytes);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return number(buffer_alignment * 8);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return number(buffer_alignment);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
      return Info::of<cl_device_mem_cache_type>(traits.cache_line_bytes ? CL_READ_WRITE_CACHE : CL_NONE);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return Info::of<cl_ulong>(traits.cache_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return number(traits.cache_line_bytes);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return Info::of<cl_ulong>(traits.max_constant_bytes);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return number(32);
    case CL_DEVICE_LOCAL_MEM_TYPE:
      return Info::of<cl_device_local_mem_type>(traits.has_dedicated_local_memory ? CL_LOCAL
                                                : traits.local_memory_bytes       ? CL_GLOBAL
                                                                                  : CL_NONE);
    case CL_DEVICE_LOCAL_MEM_SIZE: return Info::of<cl_ulong>(traits.local_memory_bytes);
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: return size(traits.max_global_variable_bytes);
    case CL_DEVICE_SVM_CAPABILITIES: return Info::of<cl_device_svm_capabilities>(traits.svm);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
      return Info::of<cl_device_atomic_capabilities>(traits.atomic_memory);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return Info::of<cl_device_atomic_capabilities>(traits.atomic_fence);
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: return number(0);

    case CL_DEVICE_IMAGE_SUPPORT: return truth(traits.images);
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS: return image_number(image_limits::max_arguments);
    case CL_DEVICE_MAX_SAMPLERS: return image_number(image_limits::max_samplers);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return image_size(image_limits::max_2d_size);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return image_size(image_limits::max_3d_size);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return image_size(image_limits::max_array_size);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return image_size(image_limits::max_buffer_pixels);
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT: return image_number(image_limits::pitch_alignment);
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: return image_number(image_limits::base_alignment);

    case CL_DEVICE_PARENT_DEVICE:
      return Info::of<cl_device_id>(device.parent() ? device.parent()->handle() : nullptr);
    case CL_DEVICE_REFERENCE_COUNT: return number(device.parent() ? device.user_references() : 1);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES: return number(traits.partitions ? traits.compute_units : 0);
    case CL_DEVICE_PARTITION_PROPERTIES:
      return Info::array<cl_device_partition_property>(partition_kinds(device));
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
      return Info::of<cl_device_affinity_domain>(affinity_domains(device));
    case CL_DEVICE_PARTITION_TYPE: return Info::array<cl_device_partition_property>(device.partition());

    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
      return truth(is_full_build && offered.has("cl_khr_subgroups"));
    // A kernel may ask for sub-groups of one work-item.
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
      return number(offered.has("__opencl_c_subgroups") ? traits.max_group_size : 0);

    case CL_DEVICE_PIPE_SUPPORT: return truth(has_pipes());
    case CL_DEVICE_MAX_PIPE_ARGS: return number(has_pipes() ? pipe_limits::max_arguments : 0);
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
      return number(has_pipes() ? pipe_limits::max_reservations : 0);
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE: return number(has_pipes() ? pipe_limits::max_packet_bytes : 0);

    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
      return number(enqueues() ? DeviceQueue::preferred_bytes : 0);
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: return number(enqueues() ? DeviceQueue::max_bytes : 0);
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES: return number(enqueues() ? DeviceQueue::max_count : 0);
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS: return number(enqueues() ? DeviceQueue::max_events : 0);
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
      return Info::of<cl_bitfield>(enqueues() ? host_queue_properties : 0);
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
      return Info::of<cl_bitfield>(
          enqueues() ? CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT : 0);

    default: return describe_extension(device, name);
  }
}

}  // namespace
}  // namespace tandem

using namespace tandem;

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describe(checked<Device>(device), name).deliver(capacity, value, size); });
}
