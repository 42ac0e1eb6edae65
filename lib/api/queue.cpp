// Command queues, and the commands that only put others in order.
#include "api/device_queue.hpp"
#include "api/enqueue.hpp"
#include "api/info.hpp"

namespace tandem {
namespace {

void check_properties(cl_command_queue_properties properties, bool has_size) {
  const cl_command_queue_properties unknown =
      properties & ~(host_queue_properties | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT);
  if (unknown) fail(CL_INVALID_VALUE, "unknown queue properties", unknown);
  if (properties & CL_QUEUE_ON_DEVICE) {
    require(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_INVALID_VALUE,
            "a queue on the device must be out of order");
    require(is_full_build, CL_INVALID_QUEUE_PROPERTIES, "device-side enqueue is not supported");
    return;
  }
  require(!has_size && !(properties & CL_QUEUE_ON_DEVICE_DEFAULT), CL_INVALID_VALUE,
          "CL_QUEUE_SIZE and CL_QUEUE_ON_DEVICE_DEFAULT are for queues on the device");
}

Device& member_device(const Context& context, cl_device_id handle) {
  auto& device = checked<Device>(handle);
  require(context.contains(device), CL_INVALID_DEVICE, "the device is not in the context");
  return device;
}

Info describe(const Queue& queue, cl_command_queue_info name) {
  switch (name) {
    case CL_QUEUE_CONTEXT: return Info::of<cl_context>(queue.context().handle());
    case CL_QUEUE_DEVICE: return Info::of<cl_device_id>(queue.device().handle());
    case CL_QUEUE_REFERENCE_COUNT: return Info::of<cl_uint>(queue.user_references());
    case CL_QUEUE_PROPERTIES: return Info::of<cl_command_queue_properties>(queue.properties());
    case CL_QUEUE_PROPERTIES_ARRAY: return Info::array<cl_queue_properties>(queue.property_list());
    case CL_QUEUE_DEVICE_DEFAULT:
      if constexpr (is_full_build)
        return Info::of<cl_command_queue>(default_device_queue(queue.context(), queue.device()));
      return Info::of<cl_command_queue>(nullptr);
    case CL_QUEUE_SIZE: fail(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
    default: fail(CL_INVALID_VALUE, "unknown queue query", name);
  }
}

}  // namespace
}  // namespace tandem

using namespace tandem;

cl_command_queue clCreateCommandQueue(cl_context context_handle, cl_device_id device_handle,
                                      cl_command_queue_properties properties, cl_int* error) {
  return guarded(error, [&] {
    auto& context = checked<Context>(context_handle);
    Device& device = member_device(context, device_handle);
    check_properties(properties, false);
    require(!is_full_build || !(properties & CL_QUEUE_ON_DEVICE), CL_INVALID_VALUE,
            "a queue on the device is made by clCreateCommandQueueWithProperties");
    return hand_over(make<Queue>(context, device, properties, std::vector<cl_queue_properties>{}));
  });
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context_handle, cl_device_id device_handle,
                                                    const cl_queue_properties* list, cl_int* error) {
  return guarded(error, [&] {
    auto& context = checked<Context>(context_handle);
    Device& device = member_device(context, device_handle);
    std::optional<cl_command_queue_properties> properties;
    std::optional<cl_queue_properties> size;
    const cl_queue_properties* entry = list;
    for (; entry && entry[0] != 0; entry += 2) {
      if (entry[0] == CL_QUEUE_PROPERTIES && !properties) {
        properties = entry[1];
      } else if (entry[0] == CL_QUEUE_SIZE && !size) {
        size = entry[1];
      } else {
        fail(CL_INVALID_VALUE, "a queue property is unknown or given twice", entry[0]);
      }
    }
    check_properties(properties.value_or(0), size.has_value());
    std::vector<cl_queue_properties> property_list(list, list ? entry + 1 : nullptr);
    if constexpr (is_full_build) {
      if (properties.value_or(0) & CL_QUEUE_ON_DEVICE)
        return open_device_queue(context, device, properties.value_or(0), size, std::move(property_list));
    }
    return hand_over(make<Queue>(context, device, properties.value_or(0), std::move(property_list)));
  });
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
  return DeviceQueue::find(queue) ? retain_handle<DeviceQueue>(queue) : retain_handle<Queue>(queue);
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
  if constexpr (is_full_build) {
    if (DeviceQueue* on_device = DeviceQueue::find(queue))
      return guarded([&] { release_device_queue(*on_device); });
  }
  return release_handle<Queue>(queue);
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties, cl_bool,
                                 cl_command_queue_properties*) {
  return guarded([&] {
    checked<Queue>(queue);
    fail(CL_INVALID_OPERATION, "since OpenCL 1.1 a queue's properties cannot change: create another queue");
  });
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t capacity, void* value,
                             size_t* size) {
  return guarded([&] {
    if constexpr (is_full_build) {
      if (const DeviceQueue* on_device = DeviceQueue::find(queue))
        return describe(*on_device, name).deliver(capacity, value, size);
    }
    describe(checked<Queue>(queue), name).deliver(capacity, value, size);
  });
}

// Commands start as soon as they can, so there is nothing to flush.
cl_int clFlush(cl_command_queue queue) {
  return guarded([&] { checked<Queue>(queue); });
}

cl_int clFinish(cl_command_queue handle) {
  return guarded([&] {
    const Ref<Queue> queue = checked<Queue>(handle);
    queue->finish();
    report_unseen_failure(*queue);
  });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event* waits,
                                   cl_event* done) {
  return guarded(
      [&] { submit(checked<Queue>(queue), CL_COMMAND_MARKER, Sync{}, {wait_count, waits, done}); });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event* waits,
                                    cl_event* done) {
  return guarded(
      [&] { submit(checked<Queue>(queue), CL_COMMAND_BARRIER, Sync{}, {wait_count, waits, done}); });
}

cl_int clEnqueueMarker(cl_command_queue handle, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    require(done != nullptr, CL_INVALID_VALUE, "event is null");
    submit(queue, CL_COMMAND_MARKER, Sync{}, {0, nullptr, done});
  });
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
  return guarded([&] { submit(checked<Queue>(queue), CL_COMMAND_BARRIER, Sync{}, {}); });
}

cl_int clEnqueueWaitForEvents(cl_command_queue handle, cl_uint count, const cl_event* events) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    require(events && count > 0, CL_INVALID_VALUE, "the list of events is empty");
    for (cl_event event : std::span(events, count)) checked<Event>(event);
    submit(queue, CL_COMMAND_BARRIER, Sync{}, {count, events, nullptr});
  });
}
