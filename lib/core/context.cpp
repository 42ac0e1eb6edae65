#include "core/context.hpp"

#include <algorithm>

#include "core/migrator.hpp"
#include "core/queue.hpp"

namespace tandem {

Context::Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties,
                 Notify notify, void* user_data)
    : devices_(std::move(devices)),
      properties_(std::move(properties)),
      notify_(notify),
      user_data_(user_data) {
  if (any_device([](const DeviceTraits& traits) { return traits.has_own_memory; })) {
    migrator_ = std::make_shared<Migrator>();
  }
}

Context::~Context() {
  std::for_each(destruction_callbacks_.rbegin(), destruction_callbacks_.rend(), [](auto& call) { call(); });
}

bool Context::contains(const Device& device) const {
  return std::ranges::any_of(devices_, [&](const Ref<Device>& member) { return device.is_part_of(*member); });
}

bool Context::any_device(bool (*test)(const DeviceTraits&)) const {
  return std::ranges::any_of(devices_, [test](const Ref<Device>& device) { return test(device->traits()); });
}

cl_ulong Context::max_allocation_bytes() const {
  cl_ulong largest = 0;
  for (const Ref<Device>& device : devices_)
    largest = std::max(largest, device->traits().max_allocation_bytes);
  return largest;
}

void Context::notify(const char* reason) const {
  if (notify_) notify_(reason, nullptr, 0, user_data_);
}

void Context::on_destruction(std::function<void()> callback) {
  const std::lock_guard lock(mutex_);
  destruction_callbacks_.push_back(std::move(callback));
}

}  // namespace tandem
