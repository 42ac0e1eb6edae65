// The limits of pipes, on every device that has them.
#pragma once

#include "core/opencl.hpp"

namespace tandem::pipe_limits {

inline constexpr cl_uint max_arguments = 64;
inline constexpr cl_uint max_reservations = 256;  // of a work-item; a pipe counts up to 2^32 in all
inline constexpr cl_uint max_packet_bytes = 1 << 16;
inline constexpr cl_uint max_packets = 1 << 30;

}  // namespace tandem::pipe_limits
