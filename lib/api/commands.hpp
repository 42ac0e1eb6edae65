// The commands that can be both enqueued and recorded. Each function checks the user's arguments against the
// queue's context and device.
#pragma once

#include "core/queue.hpp"

namespace tandem {

Copy buffer_copy(const Queue& queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                 size_t size);
Copy rectangle_copy(const Queue& queue, cl_mem source, cl_mem destination, const size_t* from_origin,
                    const size_t* to_origin, const size_t* region, Pitch from_pitch, Pitch to_pitch);
Fill buffer_fill(const Queue& queue, cl_mem memory, const void* pattern, size_t pattern_size, size_t offset,
                 size_t size);

Copy image_copy(const Queue& queue, cl_mem source_handle, cl_mem destination_handle,
                const size_t* source_origin, const size_t* destination_origin, const size_t* region);
Copy image_to_buffer_copy(const Queue& queue, cl_mem image_handle, cl_mem buffer_handle, const size_t* origin,
                          const size_t* region, size_t offset);
Copy buffer_to_image_copy(const Queue& queue, cl_mem buffer_handle, cl_mem image_handle, size_t offset,
                          const size_t* origin, const size_t* region);
Fill image_fill(const Queue& queue, cl_mem image_handle, const void* colour, const size_t* origin,
                const size_t* region);

// Memory that is not ours may be anywhere, but what starts in an allocation must end in it.
Span svm_span(const Queue& queue, const void* pointer, size_t size, Access access);
Copy svm_copy(const Queue& queue, void* to, const void* from, size_t size);
Fill svm_fill(const Queue& queue, void* pointer, const void* pattern, size_t pattern_size, size_t size);

Command launch_command(const Queue& queue, cl_kernel handle, cl_uint dimensions, const size_t* offset,
                       const size_t* global, const size_t* local);

}  // namespace tandem
