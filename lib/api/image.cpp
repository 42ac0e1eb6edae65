// Creating images, and asking about them and their formats.
#include <algorithm>

#include "api/image_rules.hpp"
#include "api/info.hpp"
#include "api/memory_rules.hpp"
#include "core/image_limits.hpp"

using namespace tandem;

namespace {

// Zeros for a type that is not an image's.
Size3 largest_size(cl_mem_object_type type) {
  using namespace image_limits;
  switch (type) {
    case CL_MEM_OBJECT_IMAGE1D: return {max_2d_size, 1, 1};
    case CL_MEM_OBJECT_IMAGE1D_BUFFER: return {max_buffer_pixels, 1, 1};
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: return {max_2d_size, 1, max_array_size};
    case CL_MEM_OBJECT_IMAGE2D: return {max_2d_size, max_2d_size, 1};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: return {max_2d_size, max_2d_size, max_array_size};
    case CL_MEM_OBJECT_IMAGE3D: return {max_3d_size, max_3d_size, max_3d_size};
    default: return {};
  }
}

bool is_image_type(cl_mem_object_type type) { return largest_size(type)[0] != 0; }

size_t checked_product(size_t pitch, size_t count) {
  size_t bytes = 0;
  require(!__builtin_mul_overflow(pitch, count, &bytes), CL_INVALID_IMAGE_SIZE,
          "the image is larger than the address space");
  return bytes;
}

void set_size(ImageLayout& layout, const cl_image_desc& description) {
  layout.size = {description.image_width, layout.has_rows() ? description.image_height : 1, 1};
  if (layout.has_slices()) {
    layout.size[2] = layout.is_array() ? description.image_array_size : description.image_depth;
  }
  const Size3 largest = largest_size(layout.type);
  for (size_t axis = 0; axis < largest.size(); ++axis) {
    if (layout.size[axis] >= 1 && layout.size[axis] <= largest[axis]) continue;
    fail(CL_INVALID_IMAGE_SIZE, "an image size of " + std::to_string(layout.size[axis]) +
                                    " is not within 1 to " + std::to_string(largest[axis]));
  }
}

void set_pitch(ImageLayout& layout, Pitch given, cl_int bad_pitch) {
  const size_t row = given.row ? given.row : layout.row_bytes();
  require(row >= layout.row_bytes(), bad_pitch, "the row pitch is less than a row of pixels");
  require(row % pixel_bytes(layout.format) == 0, bad_pitch, "the row pitch is no multiple of the pixel size");
  const size_t rows_bytes = checked_product(row, layout.size[1]);
  const size_t slice = given.slice && layout.has_slices() ? given.slice : rows_bytes;
  require(slice >= rows_bytes, bad_pitch, "the slice pitch is less than a slice's rows");
  require(slice % row == 0, bad_pitch, "the slice pitch is no multiple of the row pitch");
  checked_product(slice, layout.size[2]);
  layout.pitch = {row, slice};
}

void fit_to_buffer(ImageLayout& layout, const Memory& buffer, size_t row_pitch) {
  const bool flat = layout.type == CL_MEM_OBJECT_IMAGE2D;
  require(flat || layout.type == CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_INVALID_IMAGE_DESCRIPTOR,
          "only a 1D image buffer or a 2D image can be made from a buffer");
  set_pitch(layout, {.row = flat ? row_pitch : 0}, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  require(layout.bytes() <= buffer.size(), CL_INVALID_IMAGE_SIZE, "the buffer is too small for the image");
}

// The order that has the same bytes and no other meaning for them.
cl_channel_order plain_order(cl_channel_order order) {
  switch (order) {
    case CL_sRGBA: return CL_RGBA;
    case CL_sBGRA: return CL_BGRA;
    case CL_DEPTH: return CL_R;
    default: return order;
  }
}

void fit_to_image(ImageLayout& layout, const ImageLayout& parent, size_t row_pitch) {
  require(layout.type == CL_MEM_OBJECT_IMAGE2D && parent.type == layout.type, CL_INVALID_IMAGE_DESCRIPTOR,
          "only a 2D image can be made from an image, and only from a 2D image");
  require(layout.size == parent.size && (row_pitch == 0 || row_pitch == parent.pitch.row),
          CL_INVALID_IMAGE_DESCRIPTOR, "the size or the row pitch differs from that of the parent image");
  require(
      layout.format.image_channel_data_type == parent.format.image_channel_data_type &&
          plain_order(layout.format.image_channel_order) == plain_order(parent.format.image_channel_order),
      CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is not compatible with that of the parent image");
  layout.pitch = parent.pitch;
}

ImageLayout checked_shape(const cl_image_format* format, const cl_image_desc* description) {
  require(format && is_valid_format(*format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "image_format is null, or not a valid pair of channel order and type");
  require(description && is_image_type(description->image_type), CL_INVALID_IMAGE_DESCRIPTOR,
          "image_desc is null, or its image_type is not that of an image");
  require(description->num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR, "num_samples must be 0");
  ImageLayout layout{description->image_type, *format};
  set_size(layout, *description);
  require(is_supported_format(*format, layout.type), CL_IMAGE_FORMAT_NOT_SUPPORTED,
          "the format is not among those that clGetSupportedImageFormats gives");
  return layout;
}

void set_levels(ImageLayout& layout, const Context& context, cl_uint levels, bool has_given_pixels) {
  if (levels == 0) return;
  require(is_full_build && context.any_device_has("cl_khr_mipmap_image"), CL_INVALID_IMAGE_DESCRIPTOR,
          "num_mip_levels must be 0");
  require(levels <= 16, CL_INVALID_IMAGE_DESCRIPTOR, "an image has at most 16 levels");
  require(levels == 1 || !has_given_pixels, CL_INVALID_VALUE,
          "a mipmap cannot be made from a host_ptr or a memory object");
  layout.levels = levels;
}

// The calls of OpenCL 1.1 have another error code for a bad pitch.
cl_mem create_image(cl_context context_handle, const cl_mem_properties* property_list, cl_mem_flags flags,
                    const cl_image_format* format, const cl_image_desc* description, void* host_pointer,
                    cl_int bad_pitch = CL_INVALID_IMAGE_DESCRIPTOR) {
  Context& context = checked_image_context(context_handle);
  auto properties = memory_properties(property_list);
  ImageLayout layout = checked_shape(format, description);
  set_levels(layout, context, description->num_mip_levels, host_pointer || description->buffer);
  const Pitch pitch{description->image_row_pitch, description->image_slice_pitch};

  // The same field as mem_object, which some headers hide from strict C++.
  if (description->buffer || layout.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    auto& parent = checked<Memory>(description->buffer, CL_INVALID_IMAGE_DESCRIPTOR);
    require(&parent.context() == &context, CL_INVALID_CONTEXT, "mem_object belongs to another context");
    flags = inherit_memory_flags(flags, parent);
    require(!host_pointer, CL_INVALID_HOST_PTR, "an image made from a memory object takes no host_ptr");
    if (parent.is_buffer()) {
      fit_to_buffer(layout, parent, pitch.row);
    } else {
      fit_to_image(layout, as_image(parent).layout(), pitch.row);
    }
    return hand_over(make<Image>(parent, layout, flags, std::move(properties)));
  }

  check_memory_flags(flags, host_pointer);
  require(host_pointer || (pitch.row == 0 && pitch.slice == 0), bad_pitch, "pitches need a host_ptr");
  set_pitch(layout, pitch, bad_pitch);
  require(layout.level_bytes() <= context.max_allocation_bytes() &&
              layout.bytes() <= context.max_allocation_bytes(),
          CL_MEM_OBJECT_ALLOCATION_FAILURE, "the image is larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  return hand_over(
      make<Image>(context, layout, flags ? flags : CL_MEM_READ_WRITE, host_pointer, std::move(properties)));
}

Info describe(const Image& image, cl_image_info name) {
  const ImageLayout& layout = image.layout();
  const Memory* parent = image.parent();
  switch (name) {
    case CL_IMAGE_FORMAT: return Info::of<cl_image_format>(layout.format);
    case CL_IMAGE_ELEMENT_SIZE: return Info::of<size_t>(pixel_bytes(layout.format));
    case CL_IMAGE_ROW_PITCH: return Info::of<size_t>(layout.pitch.row);
    case CL_IMAGE_SLICE_PITCH: return Info::of<size_t>(layout.has_slices() ? layout.pitch.slice : 0);
    case CL_IMAGE_WIDTH: return Info::of<size_t>(layout.size[0]);
    case CL_IMAGE_HEIGHT: return Info::of<size_t>(layout.has_rows() ? layout.size[1] : 0);
    case CL_IMAGE_DEPTH: return Info::of<size_t>(layout.type == CL_MEM_OBJECT_IMAGE3D ? layout.size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE: return Info::of<size_t>(layout.is_array() ? layout.size[2] : 0);
    case CL_IMAGE_BUFFER: return Info::of<cl_mem>(parent && parent->is_buffer() ? parent->handle() : nullptr);
    case CL_IMAGE_NUM_MIP_LEVELS: return Info::of<cl_uint>(is_full_build ? layout.levels : 0);
    case CL_IMAGE_NUM_SAMPLES: return Info::of<cl_uint>(0);
    default: fail(CL_INVALID_VALUE, "unknown image query", name);
  }
}

}  // namespace

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* format,
                                   const cl_image_desc* description, void* host_pointer, cl_int* error) {
  return guarded(error,
                 [&] { return create_image(context, properties, flags, format, description, host_pointer); });
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* description, void* host_pointer, cl_int* error) {
  return guarded(error,
                 [&] { return create_image(context, nullptr, flags, format, description, host_pointer); });
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t row_pitch, void* host_pointer, cl_int* error) {
  return guarded(error, [&] {
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, row_pitch};
    return create_image(context, nullptr, flags, format, &description, host_pointer, CL_INVALID_IMAGE_SIZE);
  });
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t depth, size_t row_pitch, size_t slice_pitch, void* host_pointer,
                       cl_int* error) {
  return guarded(error, [&] {
    checked_image_context(context);
    require(depth > 1, CL_INVALID_IMAGE_SIZE, "clCreateImage3D needs a depth above 1");
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, row_pitch, slice_pitch};
    return create_image(context, nullptr, flags, format, &description, host_pointer, CL_INVALID_IMAGE_SIZE);
  });
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint capacity, cl_image_format* formats, cl_uint* count) {
  return guarded([&] {
    const bool offered = supports_images(checked<Context>(context));
    constexpr cl_mem_flags host_pointer_flags = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    check_memory_flags(flags & ~(host_pointer_flags | CL_MEM_KERNEL_READ_AND_WRITE), nullptr);
    require(is_image_type(type), CL_INVALID_VALUE, "image_type is not that of an image");
    require(capacity > 0 || !formats, CL_INVALID_VALUE, "num_entries is 0 but image_formats is not null");
    const auto supported = offered ? supported_formats(type) : std::vector<cl_image_format>();
    if (formats) std::copy_n(supported.begin(), std::min<size_t>(capacity, supported.size()), formats);
    if (count) *count = supported.size();
  });
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describe(as_image(checked<Memory>(image)), name).deliver(capacity, value, size); });
}
