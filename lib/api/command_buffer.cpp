// Revision 0.9.8. Older headers declare the same names with other parameters, so ours are in a namespace.
#include "api/command_buffer.hpp"

#include "api/commands.hpp"
#include "api/enqueue.hpp"
#include "api/info.hpp"
#include "api/newer_names.hpp"
#include "core/command_buffer.hpp"

namespace tandem {
namespace {

std::vector<cl_properties> checked_properties(const cl_properties* list) {
  if (!list) return {};
  if (list[0] == 0) return {0};
  if (list[0] != CL_COMMAND_BUFFER_FLAGS_KHR)
    fail(CL_INVALID_VALUE, "unknown command buffer property", list[0]);
  if (list[2] != 0) fail(CL_INVALID_VALUE, "a property is unknown or given twice", list[2]);
  constexpr cl_properties flags_of_other_extensions = 7;
  if (list[1] & ~flags_of_other_extensions) fail(CL_INVALID_VALUE, "unknown command buffer flags", list[1]);
  if (list[1] != 0)
    fail(CL_INVALID_PROPERTY, "these flags belong to extensions that are not supported", list[1]);
  return {list, list + 3};
}

Info describe(const CommandBuffer& buffer, cl_command_buffer_info_khr name) {
  switch (name) {
    case CL_COMMAND_BUFFER_QUEUES_KHR: return Info::of<cl_command_queue>(buffer.queue().handle());
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR: return Info::of<cl_uint>(1);
    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR: return Info::of<cl_uint>(buffer.user_references());
    case CL_COMMAND_BUFFER_STATE_KHR:
      return Info::of<cl_command_buffer_state_khr>(buffer.finalized()
                                                       ? CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR
                                                       : CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: return Info::array<cl_properties>(buffer.properties());
    case CL_COMMAND_BUFFER_CONTEXT_KHR: return Info::of<cl_context>(buffer.queue().context().handle());
    default: fail(CL_INVALID_VALUE, "unknown command buffer query", name);
  }
}

Queue& replaying_queue(const CommandBuffer& buffer, cl_uint count, const cl_command_queue* queues) {
  require(count == (queues ? 1 : 0), CL_INVALID_VALUE,
          "a command buffer runs on its own queue, or on a list of one");
  if (!queues) return buffer.queue();
  auto& queue = checked<Queue>(queues[0], buffer.queue().context());
  require(&queue.device() == &buffer.queue().device(), CL_INVALID_DEVICE,
          "the commands were recorded for another device");
  return queue;
}

// The parameters that every clCommand... entry point has, before and after its own.
struct Recording {
  cl_command_buffer_khr buffer;
  cl_command_queue queue;
  const cl_properties* properties;
  cl_uint wait_count;
  const cl_sync_point_khr* waits;
  cl_sync_point_khr* done;
  cl_mutable_command_khr* handle;

  CommandBuffer& checked_buffer() const {
    auto& target = checked<CommandBuffer>(buffer);
    require(!queue, CL_INVALID_COMMAND_QUEUE,
            "command_queue must be null, since a command buffer has only one");
    target.require_recording();
    require(!properties || *properties == 0, CL_INVALID_VALUE,
            "unknown command property, or the program was built for a revision before 0.9.5");
    require(!handle, CL_INVALID_VALUE, "mutable_handle must be null, since commands cannot be changed");
    require((wait_count == 0) == (waits == nullptr), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
            "the list of sync points and its length disagree");
    for (const cl_sync_point_khr point : std::span(waits, wait_count)) {
      if (!target.has(point))
        fail(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "the command buffer has no such sync point", point);
    }
    return target;
  }

  void add(CommandBuffer& target, cl_command_type type, Command&& command) const {
    drop_if_empty(command);
    const cl_sync_point_khr point = target.record(type, std::move(command));
    if (done) *done = point;
  }
};

// `make` turns the buffer's queue into the command.
template <class Make>
cl_int record(const Recording& recording, cl_command_type type, Make make,
              const char* entry_point = __builtin_FUNCTION()) {
  return guarded(
      [&] {
        CommandBuffer& buffer = recording.checked_buffer();
        recording.add(buffer, type, make(buffer.queue()));
      },
      entry_point);
}

cl_command_buffer_khr clCreateCommandBufferKHR(cl_uint count, const cl_command_queue* queues,
                                               const cl_properties* properties, cl_int* error) {
  return guarded(error, [&] {
    require(queues && count == 1, CL_INVALID_VALUE, "a command buffer takes exactly one queue");
    auto& queue = checked<Queue>(queues[0]);
    require(queue.device().extensions().has("cl_khr_command_buffer"), CL_INVALID_OPERATION,
            "the device has no command buffers");
    return hand_over(make<CommandBuffer>(queue, checked_properties(properties)));
  });
}

cl_int clRetainCommandBufferKHR(cl_command_buffer_khr buffer) { return retain_handle<CommandBuffer>(buffer); }
cl_int clReleaseCommandBufferKHR(cl_command_buffer_khr buffer) {
  return release_handle<CommandBuffer>(buffer);
}

cl_int clFinalizeCommandBufferKHR(cl_command_buffer_khr buffer) {
  return guarded([&] { checked<CommandBuffer>(buffer).finalize(); });
}

cl_int clGetCommandBufferInfoKHR(cl_command_buffer_khr buffer, cl_command_buffer_info_khr name,
                                 size_t capacity, void* value, size_t* size) {
  return guarded([&] { describe(checked<CommandBuffer>(buffer), name).deliver(capacity, value, size); });
}

cl_int clEnqueueCommandBufferKHR(cl_uint queue_count, cl_command_queue* queues, cl_command_buffer_khr handle,
                                 cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& buffer = checked<CommandBuffer>(handle);
    require(buffer.finalized(), CL_INVALID_OPERATION, "the command buffer is not finalized");
    Queue& queue = replaying_queue(buffer, queue_count, queues);
    const Ref<Event> event = queue.replay(buffer, wait_list(queue, {wait_count, waits, done}));
    if (done) *done = hand_over(event);
  });
}

cl_int clCommandBarrierWithWaitListKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                                       const cl_properties* properties, cl_uint wait_count,
                                       const cl_sync_point_khr* waits, cl_sync_point_khr* done,
                                       cl_mutable_command_khr* handle) {
  const auto make = [](const Queue&) { return Sync{}; };
  return record({buffer, queue, properties, wait_count, waits, done, handle}, CL_COMMAND_BARRIER, make);
}

cl_int clCommandCopyBufferKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                              const cl_properties* properties, cl_mem from, cl_mem to, size_t from_offset,
                              size_t to_offset, size_t size, cl_uint wait_count,
                              const cl_sync_point_khr* waits, cl_sync_point_khr* done,
                              cl_mutable_command_khr* handle) {
  const auto make = [&](const Queue& on) { return buffer_copy(on, from, to, from_offset, to_offset, size); };
  return record({buffer, queue, properties, wait_count, waits, done, handle}, CL_COMMAND_COPY_BUFFER, make);
}

cl_int clCommandCopyBufferRectKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                                  const cl_properties* properties, cl_mem from, cl_mem to,
                                  const size_t* from_origin, const size_t* to_origin, const size_t* region,
                                  size_t from_row_pitch, size_t from_slice_pitch, size_t to_row_pitch,
                                  size_t to_slice_pitch, cl_uint wait_count, const cl_sync_point_khr* waits,
                                  cl_sync_point_khr* done, cl_mutable_command_khr* handle) {
  const auto make = [&](const Queue& on) {
    return rectangle_copy(on, from, to, from_origin, to_origin, region, {from_row_pitch, from_slice_pitch},
                          {to_row_pitch, to_slice_pitch});
  };
  return record({buffer, queue, properties, wait_count, waits, done, handle}, CL_COMMAND_COPY_BUFFER_RECT,
                make);
}

cl_int clCommandCopyBufferToImageKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                                     const cl_properties* properties, cl_mem from, cl_mem to, size_t offset,
                                     const size_t* origin, const size_t* region, cl_uint wait_count,
                                     const cl_sync_point_khr* waits, cl_sync_point_khr* done,
                                     cl_mutable_command_khr* handle) {
  const auto make = [&](const Queue& on) {
    return buffer_to_image_copy(on, from, to, offset, origin, region);
  };
  return record({buffer, queue, properties, wait_count, waits, done, handle}, CL_COMMAND_COPY_BUFFER_TO_IMAGE,
                make);
}

cl_int clCommandCopyImageKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                             const cl_properties* properties, cl_mem from, cl_mem to,
                             const size_t* from_origin, const size_t* to_origin, const size_t* region,
                             cl_uint wait_count, const cl_sync_point_khr* waits, cl_sync_point_khr* done,
                             cl_mutable_command_khr* handle) {
  const auto make = [&](const Queue& on) { return image_copy(on, from, to, from_origin, to_origin, region); };
  return record({buffer, queue, properties, wait_count, waits, done, handle}, CL_COMMAND_COPY_IMAGE, make);
}

cl_int clCommandCopyImageToBufferKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                                     const cl_properties* properties, cl_mem from, cl_mem to,
                                     const size_t* origin, const size_t* region, size_t offset,
                                     cl_uint wait_count, const cl_sync_point_khr* waits,
                                     cl_sync_point_khr* done, cl_mutable_command_khr* handle) {
  const auto make = [&](const Queue& on) {
    return image_to_buffer_copy(on, from, to, origin, region, offset);
  };
  return record({buffer, queue, properties, wait_count, waits, done, handle}, CL_COMMAND_COPY_IMAGE_TO_BUFFER,
                make);
}

cl_int clCommandFillBufferKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                              const cl_properties* properties, cl_mem to, const void* pattern,
                              size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                              const cl_sync_point_khr* waits, cl_sync_point_khr* done,
                              cl_mutable_command_khr* handle) {
  const auto make = [&](const Queue& on) { return buffer_fill(on, to, pattern, pattern_size, offset, size); };
  return record({buffer, queue, properties, wait_count, waits, done, handle}, CL_COMMAND_FILL_BUFFER, make);
}

cl_int clCommandFillImageKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                             const cl_properties* properties, cl_mem to, const void* colour,
                             const size_t* origin, const size_t* region, cl_uint wait_count,
                             const cl_sync_point_khr* waits, cl_sync_point_khr* done,
                             cl_mutable_command_khr* handle) {
  const auto make = [&](const Queue& on) { return image_fill(on, to, colour, origin, region); };
  return record({buffer, queue, properties, wait_count, waits, done, handle}, CL_COMMAND_FILL_IMAGE, make);
}

cl_int clCommandNDRangeKernelKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                                 const cl_properties* properties, cl_kernel kernel, cl_uint dimensions,
                                 const size_t* offset, const size_t* global, const size_t* local,
                                 cl_uint wait_count, const cl_sync_point_khr* waits, cl_sync_point_khr* done,
                                 cl_mutable_command_khr* handle) {
  const auto make = [&](const Queue& on) {
    return launch_command(on, kernel, dimensions, offset, global, local);
  };
  return record({buffer, queue, properties, wait_count, waits, done, handle}, CL_COMMAND_NDRANGE_KERNEL,
                make);
}

cl_int clCommandSVMMemcpyKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                             const cl_properties* properties, void* to, const void* from, size_t size,
                             cl_uint wait_count, const cl_sync_point_khr* waits, cl_sync_point_khr* done,
                             cl_mutable_command_khr* handle) {
  const auto make = [&](const Queue& on) { return svm_copy(on, to, from, size); };
  return record({buffer, queue, properties, wait_count, waits, done, handle}, CL_COMMAND_SVM_MEMCPY, make);
}

cl_int clCommandSVMMemFillKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                              const cl_properties* properties, void* to, const void* pattern,
                              size_t pattern_size, size_t size, cl_uint wait_count,
                              const cl_sync_point_khr* waits, cl_sync_point_khr* done,
                              cl_mutable_command_khr* handle) {
  const auto make = [&](const Queue& on) { return svm_fill(on, to, pattern, pattern_size, size); };
  return record({buffer, queue, properties, wait_count, waits, done, handle}, CL_COMMAND_SVM_MEMFILL, make);
}

}  // namespace

void* command_buffer_function(std::string_view name) {
  if (name == "clCreateCommandBufferKHR") return reinterpret_cast<void*>(clCreateCommandBufferKHR);
  if (name == "clRetainCommandBufferKHR") return reinterpret_cast<void*>(clRetainCommandBufferKHR);
  if (name == "clReleaseCommandBufferKHR") return reinterpret_cast<void*>(clReleaseCommandBufferKHR);
  if (name == "clFinalizeCommandBufferKHR") return reinterpret_cast<void*>(clFinalizeCommandBufferKHR);
  if (name == "clGetCommandBufferInfoKHR") return reinterpret_cast<void*>(clGetCommandBufferInfoKHR);
  if (name == "clEnqueueCommandBufferKHR") return reinterpret_cast<void*>(clEnqueueCommandBufferKHR);
  if (name == "clCommandBarrierWithWaitListKHR")
    return reinterpret_cast<void*>(clCommandBarrierWithWaitListKHR);
  if (name == "clCommandCopyBufferKHR") return reinterpret_cast<void*>(clCommandCopyBufferKHR);
  if (name == "clCommandCopyBufferRectKHR") return reinterpret_cast<void*>(clCommandCopyBufferRectKHR);
  if (name == "clCommandCopyBufferToImageKHR") return reinterpret_cast<void*>(clCommandCopyBufferToImageKHR);
  if (name == "clCommandCopyImageKHR") return reinterpret_cast<void*>(clCommandCopyImageKHR);
  if (name == "clCommandCopyImageToBufferKHR") return reinterpret_cast<void*>(clCommandCopyImageToBufferKHR);
  if (name == "clCommandFillBufferKHR") return reinterpret_cast<void*>(clCommandFillBufferKHR);
  if (name == "clCommandFillImageKHR") return reinterpret_cast<void*>(clCommandFillImageKHR);
  if (name == "clCommandNDRangeKernelKHR") return reinterpret_cast<void*>(clCommandNDRangeKernelKHR);
  if (name == "clCommandSVMMemcpyKHR") return reinterpret_cast<void*>(clCommandSVMMemcpyKHR);
  if (name == "clCommandSVMMemFillKHR") return reinterpret_cast<void*>(clCommandSVMMemFillKHR);
  return nullptr;
}

}  // namespace tandem
