#include "api/device_queue.hpp"

namespace tandem {
namespace {

bool can_enqueue(const Device& device) { return device.extensions().has("__opencl_c_device_enqueue"); }

}  // namespace

cl_command_queue open_device_queue(Context& context, Device& device, cl_command_queue_properties properties,
                                   std::optional<cl_queue_properties> size,
                                   std::vector<cl_queue_properties> list) {
  require(can_enqueue(device), CL_INVALID_QUEUE_PROPERTIES, "the device's kernels cannot enqueue");
  require(size.value_or(0) <= DeviceQueue::max_bytes, CL_INVALID_VALUE,
          "CL_QUEUE_SIZE is above CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE");
  const auto queue = make<DeviceQueue>();
  queue->context = context;
  queue->device = device;
  queue->properties = properties;
  queue->property_list = std::move(list);
  if (size > 0) queue->size = size.value_or(0);
  if (!(properties & CL_QUEUE_ON_DEVICE_DEFAULT)) return hand_over(queue);

  const std::lock_guard lock(context.default_queues.mutex);
  DefaultQueues::Entry& entry = context.default_queues.entries[&device];
  if (!entry.handle || entry.is_released) entry = {queue->handle()};
  return hand_over(Ref(checked<DeviceQueue>(entry.handle)));
}

void release_device_queue(DeviceQueue& queue) {
  const Ref<DeviceQueue> held = queue;
  DefaultQueues& defaults = queue.context->default_queues;
  const std::lock_guard lock(defaults.mutex);
  require(queue.release_for_user(), CL_INVALID_COMMAND_QUEUE, "it was already released");
  for (auto& [device, entry] : defaults.entries)
    entry.is_released |= entry.handle == queue.handle() && queue.user_references() == 0;
}

cl_command_queue default_device_queue(Context& context, const Device& device) {
  const std::lock_guard lock(context.default_queues.mutex);
  const DefaultQueues::Entry& entry = context.default_queues.entries[&device];
  return entry.is_released ? nullptr : entry.handle;
}

Info describe(const DeviceQueue& queue, cl_command_queue_info name) {
  switch (name) {
    case CL_QUEUE_CONTEXT: return Info::of<cl_context>(queue.context->handle());
    case CL_QUEUE_DEVICE: return Info::of<cl_device_id>(queue.device->handle());
    case CL_QUEUE_REFERENCE_COUNT: return Info::of<cl_uint>(queue.user_references());
    case CL_QUEUE_PROPERTIES: return Info::of<cl_command_queue_properties>(queue.properties);
    case CL_QUEUE_PROPERTIES_ARRAY: return Info::array<cl_queue_properties>(queue.property_list);
    case CL_QUEUE_DEVICE_DEFAULT:
      return Info::of<cl_command_queue>(default_device_queue(*queue.context, *queue.device));
    case CL_QUEUE_SIZE: return Info::of<cl_uint>(queue.size);
    default: fail(CL_INVALID_VALUE, "unknown queue query", name);
  }
}

}  // namespace tandem

using namespace tandem;

cl_int clSetDefaultDeviceCommandQueue(cl_context context_handle, cl_device_id device_handle,
                                      cl_command_queue handle) {
  return guarded([&] {
    auto& context = checked<Context>(context_handle);
    const auto& device = checked<Device>(device_handle);
    require(context.contains(device), CL_INVALID_DEVICE, "the device is not in the context");
    require(can_enqueue(device), CL_INVALID_OPERATION, "the device's kernels cannot enqueue");
    const auto& queue = checked<DeviceQueue>(handle);
    require(queue.context.get() == &context && queue.device.get() == &device, CL_INVALID_COMMAND_QUEUE,
            "the queue belongs to another context or device");
    const std::lock_guard lock(context.default_queues.mutex);
    context.default_queues.entries[&device] = {handle};
  });
}
