// The limits of every device that supports images.
#pragma once

#include <cstddef>

namespace tandem::image_limits {

inline constexpr size_t max_2d_size = 16384;
inline constexpr size_t max_3d_size = 2048;
inline constexpr size_t max_array_size = 2048;
inline constexpr size_t max_buffer_pixels = size_t{1} << 27;
inline constexpr unsigned max_arguments = 128;  // of each access qualifier
inline constexpr unsigned max_samplers = 16;
// In pixels, for an image made from a buffer.
inline constexpr unsigned pitch_alignment = 1;
inline constexpr unsigned base_alignment = 1;

}  // namespace tandem::image_limits
