// Revision 0.9.8. Older headers declare the same names with other parameters, so ours are in a namespace.
#include "core/command_buffer.hpp"

#include "api/commands.hpp"
#include "api/enqueue.hpp"
#include "api/extension_functions.hpp"
#include "api/info.hpp"
#include "api/mutable_commands.hpp"
#include "api/newer_names.hpp"
#include "api/property_list.hpp"

namespace tandem {
namespace {

CommandBuffer::Settings checked_settings(const cl_properties* list) {
  const PropertyList given(
      list, {CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR}, CL_INVALID_VALUE);
  constexpr cl_bitfield ours = CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR;
  constexpr cl_bitfield device_side_sync = 4;
  const cl_bitfield flags =
      given.flags(CL_COMMAND_BUFFER_FLAGS_KHR, ours | device_side_sync, CL_INVALID_VALUE);
  require(!(flags & device_side_sync), CL_INVALID_PROPERTY, "a command buffer has only one device");
  return {given.words(), (flags & CL_COMMAND_BUFFER_MUTABLE_KHR) != 0,
          given.flags(CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR,
                      CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR, CL_INVALID_VALUE) != 0};
}

cl_command_buffer_state_khr state_of(const CommandBuffer& buffer) {
  if (!buffer.finalized()) return CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
  return buffer.lacks_arguments() ? CL_COMMAND_BUFFER_STATE_FINALIZED_KHR
                                  : CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
}

Info describe(const CommandBuffer& buffer, cl_command_buffer_info_khr name) {
  switch (name) {
    case CL_COMMAND_BUFFER_QUEUES_KHR: return Info::of<cl_command_queue>(buffer.queue().handle());
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR: return Info::of<cl_uint>(1);
    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR: return Info::of<cl_uint>(buffer.user_references());
    case CL_COMMAND_BUFFER_STATE_KHR: return Info::of<cl_command_buffer_state_khr>(state_of(buffer));
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
      return Info::array<cl_properties>(buffer.settings().properties);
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
struct Placement {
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
    require((wait_count == 0) == (waits == nullptr), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
            "the list of sync points and its length disagree");
    for (const cl_sync_point_khr point : std::span(waits, wait_count)) {
      if (!target.has(point))
        fail(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "the command buffer has no such sync point", point);
    }
    return target;
  }
};

// `make` turns the buffer's queue into the command.
template <class Make>
cl_int record(const Placement& placement, cl_command_type type, Make make,
              const char* entry_point = __builtin_FUNCTION()) {
  return guarded(
      [&] {
        CommandBuffer& buffer = placement.checked_buffer();
        require(!placement.properties || *placement.properties == 0, CL_INVALID_VALUE,
                "unknown command property, or the program was built for a revision before 0.9.5");
        require(!placement.handle, CL_INVALID_VALUE,
                "mutable_handle must be null, since only launches can be changed");
        Command command = make(buffer.queue());
        drop_if_empty(command);
        const cl_sync_point_khr point = buffer.record(buffer.make_step(type, std::move(command)));
        if (placement.done) *placement.done = point;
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
    return hand_over(make<CommandBuffer>(queue, checked_settings(properties)));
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
    const Ref<Recording> recording = buffer.recording();
    Queue& queue = replaying_queue(buffer, queue_count, queues);
    const Ref<Event> event = queue.replay(*recording, wait_list(queue, {wait_count, waits, done}));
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
  return guarded([&] {
    CommandBuffer& target =
        Placement{buffer, queue, properties, wait_count, waits, done, handle}.checked_buffer();
    const cl_sync_point_khr point =
        record_launch(target, properties, kernel, {dimensions, offset, global, local}, handle);
    if (done) *done = point;
  });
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

NamedFunctions command_buffer_functions() {
  static const NamedFunction functions[] = {
      TANDEM_NAMED(clCreateCommandBufferKHR),        TANDEM_NAMED(clRetainCommandBufferKHR),
      TANDEM_NAMED(clReleaseCommandBufferKHR),       TANDEM_NAMED(clFinalizeCommandBufferKHR),
      TANDEM_NAMED(clGetCommandBufferInfoKHR),       TANDEM_NAMED(clEnqueueCommandBufferKHR),
      TANDEM_NAMED(clCommandBarrierWithWaitListKHR), TANDEM_NAMED(clCommandCopyBufferKHR),
      TANDEM_NAMED(clCommandCopyBufferRectKHR),      TANDEM_NAMED(clCommandCopyBufferToImageKHR),
      TANDEM_NAMED(clCommandCopyImageKHR),           TANDEM_NAMED(clCommandCopyImageToBufferKHR),
      TANDEM_NAMED(clCommandFillBufferKHR),          TANDEM_NAMED(clCommandFillImageKHR),
      TANDEM_NAMED(clCommandNDRangeKernelKHR),       TANDEM_NAMED(clCommandSVMMemcpyKHR),
      TANDEM_NAMED(clCommandSVMMemFillKHR)};
  return functions;
}

}  // namespace tandem
