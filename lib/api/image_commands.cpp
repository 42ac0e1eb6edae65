// Commands on images. Each is a rectangular copy, a fill or a map of the image's bytes.
#include "api/commands.hpp"
#include "api/image_rules.hpp"
#include "api/memory_rules.hpp"

namespace tandem {
namespace {

Image& checked_image(cl_mem handle, const Queue& queue) {
  require(queue.device().traits().images, CL_INVALID_OPERATION, "the queue's device does not support images");
  return as_image(checked<Memory>(handle, queue.context()));
}

Memory& checked_other_buffer(cl_mem handle, const Queue& queue, const Image& image) {
  Memory& buffer = checked_buffer(handle, queue);
  require(image.type() != CL_MEM_OBJECT_IMAGE1D_BUFFER || image.parent() != &buffer, CL_INVALID_MEM_OBJECT,
          "the image was made from this buffer");
  return buffer;
}

Pitch packed_pitch(const Size3& extent) { return {extent[0], extent[0] * extent[1]}; }

// How a box of the image lies in the user's memory.
Pitch host_pitch(const Image& image, const Size3& extent, Pitch given) {
  require(given.slice == 0 || image.layout().has_slices(), CL_INVALID_VALUE,
          "the slice pitch must be 0 for a 1D or 2D image");
  size_t row = given.row ? given.row : extent[0];
  require(row >= extent[0], CL_INVALID_VALUE, "the row pitch is less than a row of the region");
  if (image.type() == CL_MEM_OBJECT_IMAGE1D_ARRAY && given.slice) {
    require(given.slice >= row, CL_INVALID_VALUE, "the slice pitch is less than the row pitch");
    row = std::exchange(given.slice, 0);  // a region's rows are the array's layers
  }
  const size_t slice = given.slice ? given.slice : row * extent[1];
  require(slice / row >= extent[1], CL_INVALID_VALUE, "the slice pitch is less than the region's rows");
  return {row, slice};
}

bool boxes_overlap(const size_t* a, const size_t* b, const size_t* region) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a[axis] + region[axis] <= b[axis] || b[axis] + region[axis] <= a[axis]) return false;
  }
  return true;
}

bool same_format(const cl_image_format& a, const cl_image_format& b) {
  return a.image_channel_order == b.image_channel_order &&
         a.image_channel_data_type == b.image_channel_data_type;
}

}  // namespace

Copy image_copy(const Queue& queue, cl_mem source_handle, cl_mem destination_handle,
                const size_t* source_origin, const size_t* destination_origin, const size_t* region) {
  Image& source = checked_image(source_handle, queue);
  Image& destination = checked_image(destination_handle, queue);
  require(same_format(source.layout().format, destination.layout().format), CL_IMAGE_FORMAT_MISMATCH,
          "the images have different formats");
  const ImageRegion from = source.locate(source_origin, region);
  const ImageRegion to = destination.locate(destination_origin, region);
  const bool same_level = &source == &destination &&
                          source.level_at(source_origin).second == source.level_at(destination_origin).second;
  require(!same_level || !boxes_overlap(source_origin, destination_origin, region), CL_MEM_COPY_OVERLAP,
          "the source and destination regions overlap");
  return {source.source(from), destination.destination(to), from.extent, from.pitch, to.pitch};
}

Copy image_to_buffer_copy(const Queue& queue, cl_mem image_handle, cl_mem buffer_handle, const size_t* origin,
                          const size_t* region, size_t offset) {
  Image& image = checked_image(image_handle, queue);
  Memory& buffer = checked_other_buffer(buffer_handle, queue, image);
  const ImageRegion from = image.locate(origin, region);
  return {image.source(from), buffer.span(offset, from.pixel_data_bytes(), Access::overwrite), from.extent,
          from.pitch, packed_pitch(from.extent)};
}

Copy buffer_to_image_copy(const Queue& queue, cl_mem buffer_handle, cl_mem image_handle, size_t offset,
                          const size_t* origin, const size_t* region) {
  Image& image = checked_image(image_handle, queue);
  Memory& buffer = checked_other_buffer(buffer_handle, queue, image);
  const ImageRegion to = image.locate(origin, region);
  return {buffer.span(offset, to.pixel_data_bytes(), Access::read), image.destination(to), to.extent,
          packed_pitch(to.extent), to.pitch};
}

Fill image_fill(const Queue& queue, cl_mem image_handle, const void* colour, const size_t* origin,
                const size_t* region) {
  Image& image = checked_image(image_handle, queue);
  require(colour != nullptr, CL_INVALID_VALUE, "fill_color is null");
  const ImageRegion to = image.locate(origin, region);
  const cl_image_format& format = image.layout().format;
  Fill fill{image.destination(to), to.extent, to.pitch, pixel_bytes(format)};
  encode_pixel(format, colour, fill.pattern);
  return fill;
}

}  // namespace tandem

using namespace tandem;

cl_int clEnqueueReadImage(cl_command_queue queue_handle, cl_mem image_handle, cl_bool blocking,
                          const size_t* origin, const size_t* region, size_t row_pitch, size_t slice_pitch,
                          void* data, cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(queue_handle);
    Image& image = checked_image(image_handle, queue);
    require(data != nullptr, CL_INVALID_VALUE, "ptr is null");
    require(image.host_may_read(), CL_INVALID_OPERATION, "the image's flags forbid host reads");
    const ImageRegion from = image.locate(origin, region);
    const Pitch pitch = host_pitch(image, from.extent, {row_pitch, slice_pitch});
    Copy copy{image.source(from), host_span(data, bytes_spanned(from.extent, pitch), Access::update),
              from.extent, from.pitch, pitch};
    submit(queue, CL_COMMAND_READ_IMAGE, std::move(copy), {wait_count, waits, done}, blocking);
  });
}

cl_int clEnqueueWriteImage(cl_command_queue queue_handle, cl_mem image_handle, cl_bool blocking,
                           const size_t* origin, const size_t* region, size_t row_pitch, size_t slice_pitch,
                           const void* data, cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(queue_handle);
    Image& image = checked_image(image_handle, queue);
    require(data != nullptr, CL_INVALID_VALUE, "ptr is null");
    require(image.host_may_write(), CL_INVALID_OPERATION, "the image's flags forbid host writes");
    const ImageRegion to = image.locate(origin, region);
    const Pitch pitch = host_pitch(image, to.extent, {row_pitch, slice_pitch});
    Copy copy{host_span(data, bytes_spanned(to.extent, pitch), Access::read), image.destination(to),
              to.extent, pitch, to.pitch};
    submit(queue, CL_COMMAND_WRITE_IMAGE, std::move(copy), {wait_count, waits, done}, blocking);
  });
}

cl_int clEnqueueCopyImage(cl_command_queue queue_handle, cl_mem source_handle, cl_mem destination_handle,
                          const size_t* source_origin, const size_t* destination_origin, const size_t* region,
                          cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(queue_handle);
    submit(queue, CL_COMMAND_COPY_IMAGE,
           image_copy(queue, source_handle, destination_handle, source_origin, destination_origin, region),
           {wait_count, waits, done});
  });
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue_handle, cl_mem image_handle, cl_mem buffer_handle,
                                  const size_t* origin, const size_t* region, size_t offset,
                                  cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(queue_handle);
    submit(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER,
           image_to_buffer_copy(queue, image_handle, buffer_handle, origin, region, offset),
           {wait_count, waits, done});
  });
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue_handle, cl_mem buffer_handle, cl_mem image_handle,
                                  size_t offset, const size_t* origin, const size_t* region,
                                  cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(queue_handle);
    submit(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE,
           buffer_to_image_copy(queue, buffer_handle, image_handle, offset, origin, region),
           {wait_count, waits, done});
  });
}

cl_int clEnqueueFillImage(cl_command_queue queue_handle, cl_mem image_handle, const void* colour,
                          const size_t* origin, const size_t* region, cl_uint wait_count,
                          const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(queue_handle);
    submit(queue, CL_COMMAND_FILL_IMAGE, image_fill(queue, image_handle, colour, origin, region),
           {wait_count, waits, done});
  });
}

void* clEnqueueMapImage(cl_command_queue queue_handle, cl_mem image_handle, cl_bool blocking,
                        cl_map_flags flags, const size_t* origin, const size_t* region, size_t* row_pitch,
                        size_t* slice_pitch, cl_uint wait_count, const cl_event* waits, cl_event* done,
                        cl_int* error) {
  return guarded(error, [&] {
    auto& queue = checked<Queue>(queue_handle);
    Image& image = checked_image(image_handle, queue);
    const ImageRegion box = image.locate(origin, region);
    const ImageLayout layout = image.level_at(origin).first;
    require(row_pitch != nullptr, CL_INVALID_VALUE, "image_row_pitch is null");
    require(slice_pitch || !layout.has_slices(), CL_INVALID_VALUE, "image_slice_pitch is null");
    void* mapped = map_memory(queue, CL_COMMAND_MAP_IMAGE, image, box.offset, box.spanned_bytes(), flags,
                              {wait_count, waits, done}, blocking);
    *row_pitch = layout.pitch.row;
    if (slice_pitch) *slice_pitch = layout.has_slices() ? layout.pitch.slice : 0;
    return mapped;
  });
}
