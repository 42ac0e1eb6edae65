// The plain data behind clGetDeviceInfo. The defaults describe a device with no optional feature.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/opencl.hpp"

namespace tandem {

struct DeviceTraits {
  std::string name;
  std::string vendor = "Tandem";
  cl_uint vendor_id = 0;
  cl_device_type type = CL_DEVICE_TYPE_ACCELERATOR;
  bool embedded_profile = false;
  bool compiles_source = false;  // accepts source and SPIR-V, where the compiler is installed
  // tandem-cc's name for the device. Where the compiler is not installed, a source is looked up among the
  // programs that were built ahead for it.
  std::string offline_target;
  // Of OpenCL and OpenCL C: 300 or 310. Version 3.1 includes SPIR-V, so without the compiler it counts
  // as 3.0.
  unsigned version = 300;

  // Names from the registry in core/extensions.cpp, beyond the platform's base set: extensions
  // ("cl_khr_fp64") and OpenCL C features ("__opencl_c_images"). The capabilities below must agree with them.
  std::vector<std::string> extensions;
  std::vector<std::string> builtin_kernels;

  cl_uint compute_units = 1;
  cl_uint clock_mhz = 0;
  size_t max_group_size = 1;
  size_t max_group_depth = SIZE_MAX;  // in dimension 2, where that is less
  size_t preferred_group_multiple = 1;
  cl_uint max_sub_group_size = 64;
  cl_uint vector_bytes = 4;
  bool non_uniform_groups = false;
  bool native_kernels = false;

  // A command of an in-order queue may be started while those before it are still in the driver.
  bool keeps_order = false;
  // A command buffer is replayed as one Sequence.
  bool takes_sequences = false;

  // With memory of its own, the device is asked for Storage and the core moves data to and from it.
  bool has_own_memory = false;
  bool evicts = false;  // when that is full, idle buffers move out
  cl_uint address_bits = sizeof(void*) * 8;
  cl_ulong global_memory_bytes = 0;
  cl_ulong max_allocation_bytes = 0;
  cl_ulong local_memory_bytes = 0;
  bool has_dedicated_local_memory = false;
  cl_ulong max_constant_bytes = 0;
  cl_ulong cache_bytes = 0;
  cl_uint cache_line_bytes = 0;
  size_t max_parameter_bytes = 1024;
  size_t max_global_variable_bytes = 0;
  size_t printf_buffer_bytes = 0;
  cl_device_svm_capabilities svm = 0;

  cl_device_fp_config single_fp = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
  cl_device_fp_config half_fp = 0;
  cl_device_fp_config double_fp = 0;
  cl_device_atomic_capabilities atomic_memory =
      CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
  cl_device_atomic_capabilities atomic_fence =
      CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;

  bool images = false;  // with the limits in core/image_limits.hpp
  bool partitions = false;
};

}  // namespace tandem
