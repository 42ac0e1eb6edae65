// The extensions and features that every device has which is built on the compiler and its kernel library.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

namespace tandem {

inline std::vector<std::string> common_extensions_with(std::initializer_list<const char*> own) {
  static constexpr const char* common[] = {
      "cl_ext_float_atomics",
      "cl_intel_required_subgroup_size",
      "cl_khr_3d_image_writes",
      "cl_khr_depth_images",
      "cl_khr_device_uuid",
      "cl_khr_expect_assume",
      "cl_khr_extended_bit_ops",
      "cl_khr_fp16",
      "cl_khr_fp64",
      "cl_khr_global_int32_base_atomics",
      "cl_khr_global_int32_extended_atomics",
      "cl_khr_image2d_from_buffer",
      "cl_khr_local_int32_base_atomics",
      "cl_khr_local_int32_extended_atomics",
      "cl_khr_int64_base_atomics",
      "cl_khr_int64_extended_atomics",
      "cl_khr_integer_dot_product",
      "cl_khr_srgb_image_writes",
      "cl_khr_subgroup_ballot",
      "cl_khr_subgroup_clustered_reduce",
      "cl_khr_subgroup_extended_types",
      "cl_khr_subgroup_non_uniform_arithmetic",
      "cl_khr_subgroup_non_uniform_vote",
      "cl_khr_subgroup_rotate",
      "cl_khr_subgroup_shuffle",
      "cl_khr_subgroup_shuffle_relative",
      "cl_khr_suggested_local_work_size",
      "__opencl_c_3d_image_writes",
      "__opencl_c_atomic_order_acq_rel",
      "__opencl_c_atomic_order_seq_cst",
      "__opencl_c_atomic_scope_device",
      "__opencl_c_ext_fp32_global_atomic_add",
      "__opencl_c_ext_fp32_global_atomic_min_max",
      "__opencl_c_ext_fp32_local_atomic_add",
      "__opencl_c_ext_fp32_local_atomic_min_max",
      "__opencl_c_ext_fp64_global_atomic_add",
      "__opencl_c_ext_fp64_global_atomic_min_max",
      "__opencl_c_ext_fp64_local_atomic_add",
      "__opencl_c_ext_fp64_local_atomic_min_max",
      "__opencl_c_fp64",
      "__opencl_c_generic_address_space",
      "__opencl_c_images",
      "__opencl_c_int64",
      "__opencl_c_integer_dot_product_input_4x8bit",
      "__opencl_c_integer_dot_product_input_4x8bit_packed",
      "__opencl_c_program_scope_global_variables",
      "__opencl_c_read_write_images",
      "__opencl_c_subgroups",
      "__opencl_c_work_group_collective_functions",
  };
  std::vector<std::string> names(std::begin(common), std::end(common));
  names.insert(names.end(), own.begin(), own.end());
  return names;
}

}  // namespace tandem
