// Recorded launches, which cl_khr_command_buffer_mutable_dispatch can change.
#pragma once

#include "core/command_buffer.hpp"

namespace tandem {

inline constexpr cl_bitfield mutable_fields =
    CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
    CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR |
    CL_MUTABLE_DISPATCH_EXEC_INFO_KHR;

// As the user passes it.
struct GivenRange {
  cl_uint dimensions;
  const size_t* offset;
  const size_t* global;
  const size_t* local;
};

cl_sync_point_khr record_launch(CommandBuffer& buffer, const cl_properties* properties, cl_kernel kernel,
                                const GivenRange& range, cl_mutable_command_khr* handle);

}  // namespace tandem
