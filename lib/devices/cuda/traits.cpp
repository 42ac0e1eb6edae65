#include "devices/cuda/traits.hpp"

#include <algorithm>

#include "binary/ptx_abi.hpp"
#include "core/settings.hpp"
#include "devices/cuda/geometry.hpp"
#include "devices/cuda/language.hpp"
#include "devices/cuda/launch.hpp"

namespace tandem::cuda {
namespace {

constexpr cl_uint nvidia_vendor_id = 0x10de;  // PCI's
// Of a block's shared memory: for the work-group functions, and the gaps between local arguments.
constexpr size_t reserved_local_bytes = 12 << 10;

cl_ulong usable_memory(const Gpu& gpu) {
  const uint64_t limit_gib = settings().memory_limit_gib;
  return limit_gib && limit_gib <= gpu.memory_bytes() >> 30 ? limit_gib << 30 : gpu.memory_bytes();
}

}  // namespace

DeviceTraits device_traits(const Gpu& gpu) {
  DeviceTraits traits = language_traits();
  traits.offline_target = ptx::target_name(gpu.architecture());
  traits.name = "cuda-" + ptx::target_name(gpu.capability()) + "-" + gpu.name();
  traits.vendor_id = nvidia_vendor_id;
  traits.builtin_kernels = {"double_u32", "copy_image_2d", "convert_image_2d", "fill_image_2d"};

  traits.compute_units = gpu.multiprocessors();
  traits.clock_mhz = gpu.attribute(Attribute::clock_khz) / 1000;
  const uint64_t group_limit = settings().max_group_size;
  traits.max_group_size =
      group_limit ? std::min<uint64_t>(group_limit, ptx::max_group_size) : ptx::max_group_size;
  traits.max_group_depth = max_block_depth;
  traits.preferred_group_multiple = std::min<size_t>(ptx::warp_size, traits.max_group_size);
  traits.max_sub_group_size = ptx::warp_size;
  traits.non_uniform_groups = true;
  traits.keeps_order = true;
  traits.takes_sequences = true;

  traits.has_own_memory = true;
  traits.evicts = true;
  traits.global_memory_bytes = usable_memory(gpu);
  traits.max_allocation_bytes = traits.global_memory_bytes / 2;
  traits.local_memory_bytes = gpu.attribute(Attribute::max_shared_bytes) - reserved_local_bytes;
  traits.has_dedicated_local_memory = true;
  traits.max_constant_bytes = 4 << 20;
  traits.cache_bytes = gpu.attribute(Attribute::l2_bytes);
  traits.cache_line_bytes = 128;
  traits.printf_buffer_bytes = printf_bytes;
  traits.images = true;
  if (gpu.attribute(Attribute::keeps_pinned_addresses)) {
    traits.svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
    traits.extensions.emplace_back("cl_intel_unified_shared_memory");
  }

  const cl_device_fp_config common = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA | CL_FP_DENORM;
  traits.half_fp = common;
  traits.double_fp = common | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
  traits.single_fp = traits.double_fp | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  traits.atomic_memory = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                         CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                         CL_DEVICE_ATOMIC_SCOPE_DEVICE;
  traits.atomic_fence = traits.atomic_memory | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM;
  return traits;
}

}  // namespace tandem::cuda
