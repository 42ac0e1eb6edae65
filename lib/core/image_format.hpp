// The pixel formats of images.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "binary/image_descriptor.h"
#include "core/opencl.hpp"

namespace tandem {

// Whether the specification allows this pair of channel order and type at all.
bool is_valid_format(const cl_image_format& format);

// Each of these can be read, written, and both in one kernel.
std::vector<cl_image_format> supported_formats(cl_mem_object_type image_type);
bool is_supported_format(const cl_image_format& format, cl_mem_object_type image_type);

// The functions below take supported formats.
size_t channel_bytes(const cl_image_format& format);
size_t pixel_bytes(const cl_image_format& format);
const cpu::SrgbTables* srgb_tables(const cl_image_format& format);  // null for a linear format

// Converts a colour, given as clEnqueueFillImage takes it, to the pixel that a kernel would write.
void encode_pixel(const cl_image_format& format, const void* colour, std::span<std::byte> pixel);

}  // namespace tandem
