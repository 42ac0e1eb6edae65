// Reading, writing, copying, filling and mapping buffers.
#include "api/commands.hpp"
#include "api/memory_rules.hpp"

namespace tandem {
namespace {

Memory& readable_buffer(cl_mem handle, const Queue& queue, const void* data) {
  Memory& buffer = checked_buffer(handle, queue);
  require(data != nullptr, CL_INVALID_VALUE, "ptr is null");
  require(buffer.host_may_read(), CL_INVALID_OPERATION, "the buffer's flags forbid host reads");
  return buffer;
}

Memory& writable_buffer(cl_mem handle, const Queue& queue, const void* data) {
  Memory& buffer = checked_buffer(handle, queue);
  require(data != nullptr, CL_INVALID_VALUE, "ptr is null");
  require(buffer.host_may_write(), CL_INVALID_OPERATION, "the buffer's flags forbid host writes");
  return buffer;
}

size_t multiply_add(size_t a, size_t b, size_t c) {
  size_t result = 0;
  const bool overflows = __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result);
  require(!overflows, CL_INVALID_VALUE, "the rectangle lies beyond the address space");
  return result;
}

Size3 checked_extent(const size_t* region) {
  require(region && region[0] && region[1] && region[2], CL_INVALID_VALUE, "the region is null or empty");
  return {region[0], region[1], region[2]};
}

// One side of a rectangular copy.
struct Rectangle {
  Rectangle(const size_t* origin, const Size3& extent, size_t row_pitch, size_t slice_pitch) {
    require(origin != nullptr, CL_INVALID_VALUE, "an origin is null");
    pitch.row = row_pitch ? row_pitch : extent[0];
    const size_t least_slice = multiply_add(extent[1], pitch.row, 0);
    pitch.slice = slice_pitch ? slice_pitch : least_slice;
    require(pitch.row >= extent[0], CL_INVALID_VALUE, "a row pitch is less than the region's width");
    require(pitch.slice >= least_slice, CL_INVALID_VALUE, "a slice pitch is less than the region's rows");
    require(pitch.slice % pitch.row == 0, CL_INVALID_VALUE,
            "a slice pitch is not a multiple of its row pitch");
    offset = multiply_add(origin[2], pitch.slice, multiply_add(origin[1], pitch.row, origin[0]));
    size = multiply_add(extent[2] - 1, pitch.slice, multiply_add(extent[1] - 1, pitch.row, extent[0]));
    write_access = size == extent[0] * extent[1] * extent[2] ? Access::overwrite : Access::update;
  }

  Span read_in(Memory& buffer) const { return buffer.span(offset, size, Access::read); }
  Span written_in(Memory& buffer) const { return buffer.span(offset, size, write_access); }
  Span at(const void* data, Access access) const {
    return host_span(static_cast<const std::byte*>(data) + offset, size, access);
  }

  Pitch pitch;
  size_t offset;
  size_t size;
  Access write_access;
};

// The rows of each side ascend, so one merging pass finds any two that meet.
bool rows_overlap(const Copy& copy) {
  if (!ranges_overlap(copy.from, copy.to)) return false;
  const auto [width, height, depth] = copy.extent;
  const auto row = [height](const Span& span, const Pitch& pitch, size_t index) {
    return span.host + index / height * pitch.slice + index % height * pitch.row;
  };
  for (size_t i = 0, j = 0; i < height * depth && j < height * depth;) {
    const std::byte* from = row(copy.from, copy.from_pitch, i);
    const std::byte* to = row(copy.to, copy.to_pitch, j);
    if (from < to + width && to < from + width) return true;
    ++(from < to ? i : j);
  }
  return false;
}

}  // namespace

Copy buffer_copy(const Queue& queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                 size_t size) {
  Copy copy{checked_buffer(from, queue).span(from_offset, size, Access::read),
            checked_buffer(to, queue).span(to_offset, size, Access::overwrite),
            {size, 1, 1}};
  require(!ranges_overlap(copy.from, copy.to), CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
  return copy;
}

Copy rectangle_copy(const Queue& queue, cl_mem source, cl_mem destination, const size_t* from_origin,
                    const size_t* to_origin, const size_t* region, Pitch from_pitch, Pitch to_pitch) {
  Memory& from_buffer = checked_buffer(source, queue);
  Memory& to_buffer = checked_buffer(destination, queue);
  const Size3 extent = checked_extent(region);
  const Rectangle from(from_origin, extent, from_pitch.row, from_pitch.slice);
  const Rectangle to(to_origin, extent, to_pitch.row, to_pitch.slice);
  require(source != destination || from.pitch.row == to.pitch.row || from.pitch.slice == to.pitch.slice,
          CL_INVALID_VALUE, "a copy within one buffer has different pitches on its two sides");
  Copy copy{from.read_in(from_buffer), to.written_in(to_buffer), extent, from.pitch, to.pitch};
  require(!rows_overlap(copy), CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
  return copy;
}

Fill buffer_fill(const Queue& queue, cl_mem memory, const void* pattern, size_t pattern_size, size_t offset,
                 size_t size) {
  Memory& buffer = checked_buffer(memory, queue);
  Fill fill = linear_fill(pattern, pattern_size, offset, size);
  fill.to = buffer.span(offset, size, Access::overwrite);
  return fill;
}

}  // namespace tandem

using namespace tandem;

cl_int clEnqueueReadBuffer(cl_command_queue handle, cl_mem memory, cl_bool blocking, size_t offset,
                           size_t size, void* data, cl_uint wait_count, const cl_event* waits,
                           cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    Memory& buffer = readable_buffer(memory, queue, data);
    Copy read{
        buffer.span(offset, size, Access::read), host_span(data, size, Access::overwrite), {size, 1, 1}};
    submit(queue, CL_COMMAND_READ_BUFFER, std::move(read), {wait_count, waits, done}, blocking);
  });
}

cl_int clEnqueueWriteBuffer(cl_command_queue handle, cl_mem memory, cl_bool blocking, size_t offset,
                            size_t size, const void* data, cl_uint wait_count, const cl_event* waits,
                            cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    Memory& buffer = writable_buffer(memory, queue, data);
    Copy write{
        host_span(data, size, Access::read), buffer.span(offset, size, Access::overwrite), {size, 1, 1}};
    submit(queue, CL_COMMAND_WRITE_BUFFER, std::move(write), {wait_count, waits, done}, blocking);
  });
}

cl_int clEnqueueCopyBuffer(cl_command_queue handle, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, cl_uint wait_count, const cl_event* waits,
                           cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    submit(queue, CL_COMMAND_COPY_BUFFER, buffer_copy(queue, from, to, from_offset, to_offset, size),
           {wait_count, waits, done});
  });
}

cl_int clEnqueueReadBufferRect(cl_command_queue handle, cl_mem memory, cl_bool blocking,
                               const size_t* buffer_origin, const size_t* host_origin, const size_t* region,
                               size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void* data, cl_uint wait_count, const cl_event* waits,
                               cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    Memory& buffer = readable_buffer(memory, queue, data);
    const Size3 extent = checked_extent(region);
    const Rectangle from(buffer_origin, extent, buffer_row_pitch, buffer_slice_pitch);
    const Rectangle to(host_origin, extent, host_row_pitch, host_slice_pitch);
    Copy read{from.read_in(buffer), to.at(data, to.write_access), extent, from.pitch, to.pitch};
    submit(queue, CL_COMMAND_READ_BUFFER_RECT, std::move(read), {wait_count, waits, done}, blocking);
  });
}

cl_int clEnqueueWriteBufferRect(cl_command_queue handle, cl_mem memory, cl_bool blocking,
                                const size_t* buffer_origin, const size_t* host_origin, const size_t* region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void* data, cl_uint wait_count,
                                const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    Memory& buffer = writable_buffer(memory, queue, data);
    const Size3 extent = checked_extent(region);
    const Rectangle from(host_origin, extent, host_row_pitch, host_slice_pitch);
    const Rectangle to(buffer_origin, extent, buffer_row_pitch, buffer_slice_pitch);
    Copy write{from.at(data, Access::read), to.written_in(buffer), extent, from.pitch, to.pitch};
    submit(queue, CL_COMMAND_WRITE_BUFFER_RECT, std::move(write), {wait_count, waits, done}, blocking);
  });
}

cl_int clEnqueueCopyBufferRect(cl_command_queue handle, cl_mem source, cl_mem destination,
                               const size_t* from_origin, const size_t* to_origin, const size_t* region,
                               size_t from_row_pitch, size_t from_slice_pitch, size_t to_row_pitch,
                               size_t to_slice_pitch, cl_uint wait_count, const cl_event* waits,
                               cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    submit(queue, CL_COMMAND_COPY_BUFFER_RECT,
           rectangle_copy(queue, source, destination, from_origin, to_origin, region,
                          {from_row_pitch, from_slice_pitch}, {to_row_pitch, to_slice_pitch}),
           {wait_count, waits, done});
  });
}

cl_int clEnqueueFillBuffer(cl_command_queue handle, cl_mem memory, const void* pattern, size_t pattern_size,
                           size_t offset, size_t size, cl_uint wait_count, const cl_event* waits,
                           cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    submit(queue, CL_COMMAND_FILL_BUFFER, buffer_fill(queue, memory, pattern, pattern_size, offset, size),
           {wait_count, waits, done});
  });
}

void* clEnqueueMapBuffer(cl_command_queue handle, cl_mem memory, cl_bool blocking, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint wait_count, const cl_event* waits,
                         cl_event* done, cl_int* error) {
  return guarded(error, [&] {
    auto& queue = checked<Queue>(handle);
    return map_memory(queue, CL_COMMAND_MAP_BUFFER, checked_buffer(memory, queue), offset, size, flags,
                      {wait_count, waits, done}, blocking);
  });
}
