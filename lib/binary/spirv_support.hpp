// The SPIR-V that the compiler reads, as the device queries report it.
#pragma once

#include <cstdint>
#include <spirv/unified1/spirv.hpp>
#include <string_view>

namespace tandem::spirv {

// Versions 1.0 up to 1.this.
inline constexpr uint32_t last_minor_version = 6;

// Instructions with a type and a result that are newer than Debian 12's headers.
inline constexpr unsigned convert_to_bfloat16 = 6116;
inline constexpr unsigned convert_from_bfloat16 = 6117;
inline constexpr unsigned arithmetic_fence = 6145;
inline constexpr unsigned round_to_tf32 = 6426;

// A device offers the item if it has the OpenCL extension or feature `needs`, or if that is empty.
template <class T>
struct Offer {
  T item;
  std::string_view needs{};
};

inline constexpr const char* instruction_sets[] = {"OpenCL.std", "OpenCL.DebugInfo.100"};

inline constexpr Offer<const char*> extensions[] = {
    {"SPV_EXT_shader_atomic_float16_add", "__opencl_c_ext_fp16_global_atomic_add"},
    {"SPV_EXT_shader_atomic_float_add", "cl_ext_float_atomics"},
    {"SPV_EXT_shader_atomic_float_min_max", "cl_ext_float_atomics"},
    {"SPV_KHR_bit_instructions", "cl_khr_extended_bit_ops"},
    {"SPV_KHR_expect_assume", "cl_khr_expect_assume"},
    {"SPV_KHR_integer_dot_product", "cl_khr_integer_dot_product"},
    {"SPV_KHR_linkonce_odr"},
    {"SPV_KHR_no_integer_wrap_decoration"},
    {"SPV_KHR_non_semantic_info"},
    {"SPV_KHR_subgroup_rotate", "cl_khr_subgroup_rotate"},
#ifndef TANDEM_SMALL
    {"SPV_EXT_relaxed_printf_string_address_space"},
    {"SPV_INTEL_bfloat16_conversion", "cl_intel_bfloat16_conversions"},
    {"SPV_INTEL_function_pointers", "cl_intel_devicelib_assert"},  // a bad pointer fails as an assertion does
    {"SPV_INTEL_subgroups", "cl_intel_subgroups"},
    {"SPV_KHR_uniform_group_instructions", "cl_khr_work_group_uniform_arithmetic"},
#endif
};

inline constexpr Offer<spv::Capability> capabilities[] = {
    {spv::CapabilityAddresses},
    {spv::CapabilityFloat16Buffer},
    {spv::CapabilityInt8},
    {spv::CapabilityInt16},
    {spv::CapabilityInt64},
    {spv::CapabilityKernel},
    {spv::CapabilityLinkage},
    {spv::CapabilityUniformDecoration},
    {spv::CapabilityVector16},
    {spv::CapabilityFloat16, "cl_khr_fp16"},
    {spv::CapabilityFloat64, "cl_khr_fp64"},
    {spv::CapabilityGenericPointer, "__opencl_c_generic_address_space"},
    {spv::CapabilityBitInstructions, "cl_khr_extended_bit_ops"},
    {spv::CapabilityExpectAssumeKHR, "cl_khr_expect_assume"},
    {spv::CapabilityDotProduct, "cl_khr_integer_dot_product"},
    {spv::CapabilityDotProductInput4x8Bit, "__opencl_c_integer_dot_product_input_4x8bit"},
    {spv::CapabilityDotProductInput4x8BitPacked, "cl_khr_integer_dot_product"},

    {spv::CapabilityImageBasic, "__opencl_c_images"},
    {spv::CapabilityImage1D, "__opencl_c_images"},
    {spv::CapabilityImageBuffer, "__opencl_c_images"},
    {spv::CapabilityLiteralSampler, "__opencl_c_images"},
    {spv::CapabilitySampled1D, "__opencl_c_images"},
    {spv::CapabilitySampledBuffer, "__opencl_c_images"},
    {spv::CapabilityImageReadWrite, "__opencl_c_read_write_images"},

    {spv::CapabilityInt64Atomics, "cl_khr_int64_base_atomics"},
    {spv::CapabilityAtomicFloat16AddEXT, "__opencl_c_ext_fp16_global_atomic_add"},
    {spv::CapabilityAtomicFloat16MinMaxEXT, "__opencl_c_ext_fp16_global_atomic_min_max"},
    {spv::CapabilityAtomicFloat32AddEXT, "__opencl_c_ext_fp32_global_atomic_add"},
    {spv::CapabilityAtomicFloat32MinMaxEXT, "__opencl_c_ext_fp32_global_atomic_min_max"},
    {spv::CapabilityAtomicFloat64AddEXT, "__opencl_c_ext_fp64_global_atomic_add"},
    {spv::CapabilityAtomicFloat64MinMaxEXT, "__opencl_c_ext_fp64_global_atomic_min_max"},

    {spv::CapabilityGroups, "__opencl_c_work_group_collective_functions"},
    {spv::CapabilitySubgroupDispatch, "__opencl_c_subgroups"},
    {spv::CapabilityGroupNonUniform, "cl_khr_subgroup_non_uniform_vote"},
    {spv::CapabilityGroupNonUniformVote, "cl_khr_subgroup_non_uniform_vote"},
    {spv::CapabilityGroupNonUniformArithmetic, "cl_khr_subgroup_non_uniform_arithmetic"},
    {spv::CapabilityGroupNonUniformBallot, "cl_khr_subgroup_ballot"},
    {spv::CapabilityGroupNonUniformClustered, "cl_khr_subgroup_clustered_reduce"},
    {spv::CapabilityGroupNonUniformRotateKHR, "cl_khr_subgroup_rotate"},
    {spv::CapabilityGroupNonUniformShuffle, "cl_khr_subgroup_shuffle"},
    {spv::CapabilityGroupNonUniformShuffleRelative, "cl_khr_subgroup_shuffle_relative"},
#ifndef TANDEM_SMALL
    {static_cast<spv::Capability>(6115), "cl_intel_bfloat16_conversions"},  // BFloat16ConversionINTEL
    {spv::CapabilityDeviceEnqueue, "__opencl_c_device_enqueue"},
    {spv::CapabilityFunctionPointersINTEL, "cl_intel_devicelib_assert"},
    {spv::CapabilityGroupUniformArithmeticKHR, "cl_khr_work_group_uniform_arithmetic"},
    {spv::CapabilityImageMipmap, "cl_khr_mipmap_image"},
    {spv::CapabilityIndirectReferencesINTEL, "cl_intel_devicelib_assert"},
    {spv::CapabilityPipes, "__opencl_c_pipes"},
    {spv::CapabilitySubgroupBufferBlockIOINTEL, "cl_intel_subgroups"},
    {spv::CapabilitySubgroupImageBlockIOINTEL, "cl_intel_subgroups"},
    {spv::CapabilitySubgroupShuffleINTEL, "cl_intel_subgroups"},
#endif
};

}  // namespace tandem::spirv
