// Queues on a device. To a kernel all are alike, and hold what the driver allows: the object is only a name.
#pragma once

#include "api/entry.hpp"
#include "api/info.hpp"
#include "core/queue.hpp"

namespace tandem {

// Its kind is not that of a Queue, so the host can enqueue nothing in it.
struct DeviceQueue : ApiObject<cl_command_queue, Kind::device_queue, CL_INVALID_COMMAND_QUEUE> {
  static constexpr cl_uint preferred_bytes = 16 << 20;
  static constexpr cl_uint max_bytes = 1 << 30;
  static constexpr cl_uint max_count = 1024;
  static constexpr cl_uint max_events = 1 << 20;

  // Null unless the handle is one.
  static DeviceQueue* find(cl_command_queue handle) {
    return is_full_build ? static_cast<DeviceQueue*>(find_object(handle, tag)) : nullptr;
  }

  Ref<Context> context;
  Ref<Device> device;
  cl_command_queue_properties properties = 0;
  std::vector<cl_queue_properties> property_list;
  cl_uint size = preferred_bytes;
};

// A device has one default queue, which is given out again.
cl_command_queue open_device_queue(Context& context, Device& device, cl_command_queue_properties properties,
                                   std::optional<cl_queue_properties> size,
                                   std::vector<cl_queue_properties> list);
void release_device_queue(DeviceQueue& queue);
Info describe(const DeviceQueue& queue, cl_command_queue_info name);
cl_command_queue default_device_queue(Context& context, const Device& device);

}  // namespace tandem
