#include "devices/cpu/traits.hpp"

#include <unistd.h>

#include <algorithm>

#include "binary/cpu_abi.hpp"
#include "core/compiler.hpp"
#include "core/settings.hpp"
#include "devices/common/language.hpp"
#include "devices/cpu/host_target.hpp"
#include "devices/cpu/machine.hpp"

namespace tandem::cpu {
namespace {

constexpr uint64_t mebibyte = uint64_t{1} << 20;
// More than any GPU offers, so that kernels written for one fit.
constexpr uint64_t default_local_bytes = uint64_t{256} << 10;

constexpr std::initializer_list<const char*> own_extensions = {
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_ext_fp16_global_atomic_add",
    "__opencl_c_ext_fp16_global_atomic_load_store",
    "__opencl_c_ext_fp16_global_atomic_min_max",
    "__opencl_c_ext_fp16_local_atomic_add",
    "__opencl_c_ext_fp16_local_atomic_load_store",
    "__opencl_c_ext_fp16_local_atomic_min_max",
#ifndef TANDEM_SMALL
    "cl_ext_cxx_for_opencl",
    "cl_intel_bfloat16_conversions",
    "cl_intel_devicelib_assert",
    "cl_intel_global_variable_access",
    "cl_intel_spirv_subgroups",
    "cl_intel_subgroup_local_block_io",
    "cl_intel_subgroups",
    "cl_intel_subgroups_char",
    "cl_intel_subgroups_long",
    "cl_intel_subgroups_short",
    "cl_khr_command_buffer",
    "cl_khr_mipmap_image",
    "cl_khr_mipmap_image_writes",
    "cl_khr_subgroups",
    "__opencl_c_device_enqueue",
    "__opencl_c_pipes",
#endif
};

// A quarter is left to the application and the system.
uint64_t usable_memory() {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  bytes = std::min<uint64_t>({bytes, ControlGroups().memory_bytes().value_or(bytes), SIZE_MAX / 2}) / 4 * 3;
  const uint64_t limit_gib = settings().memory_limit_gib;
  if (limit_gib > 0 && limit_gib <= bytes >> 30) bytes = limit_gib << 30;
  return bytes / mebibyte * mebibyte;
}

uint64_t last_cache_bytes() {
  return std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), long{32} << 10});
}

}  // namespace

DeviceTraits language_traits() {
  DeviceTraits traits;
  traits.type = CL_DEVICE_TYPE_CPU;
  traits.compiles_source = true;
  traits.version = 310;
  traits.extensions = common_extensions_with(own_extensions);
  traits.non_uniform_groups = true;
  traits.images = true;
  traits.max_global_variable_bytes = 16 * mebibyte;
  traits.printf_buffer_bytes = 16 * mebibyte;
  traits.atomic_memory = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                         CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                         CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
  traits.atomic_fence = traits.atomic_memory | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM;
  return traits;
}

DeviceTraits device_traits(const std::string& driver) {
  DeviceTraits traits = language_traits();
  traits.name = driver + "-" + host().level + "-" + processor_name();
  traits.native_kernels = true;
  traits.offline_target = host().offline_target;
  if (!compiler_available()) {
    traits.embedded_profile = true;
    traits.extensions.emplace_back("cles_khr_int64");
  }

  const Settings& given = settings();
  traits.vendor_id = given.cpu_vendor_id ? given.cpu_vendor_id : host().vendor_id;
  traits.max_group_size =
      given.max_group_size ? std::min<uint64_t>(given.max_group_size, max_group_size) : max_group_size;
  traits.preferred_group_multiple = std::min(item_granule, traits.max_group_size);
  traits.vector_bytes = host().vector_bytes;

  traits.global_memory_bytes = usable_memory();
  traits.max_allocation_bytes = traits.global_memory_bytes;
  traits.local_memory_bytes = given.local_memory_bytes
                                  ? std::min<uint64_t>(given.local_memory_bytes, traits.max_allocation_bytes)
                                  : default_local_bytes;
  traits.max_constant_bytes = 4 * mebibyte;
  traits.cache_bytes = last_cache_bytes();
  traits.cache_line_bytes = std::max(sysconf(_SC_LEVEL1_DCACHE_LINESIZE), 32L);
  traits.svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
               CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS;

  // ARMv7's NEON flushes float denormals whatever the mode.
  const bool is_armv7 = host().target.triple.starts_with("arm");
  const cl_device_fp_config common =
      CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
  traits.single_fp = common | (host().has_fma ? CL_FP_FMA : 0) |
                     (is_armv7 ? 0 : CL_FP_DENORM | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  traits.half_fp = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA | CL_FP_DENORM;
  traits.double_fp = common | CL_FP_FMA | CL_FP_DENORM;
  return traits;
}

}  // namespace tandem::cpu
