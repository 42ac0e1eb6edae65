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
      user_data_(user_data),
      svm_(devices_) {
  if (any_device([](const DeviceTraits& traits) { return traits.has_own_memory; }))
    migrator_ =
        std::make_shared<Migrator>(any_device([](const DeviceTraits& traits) { return traits.evicts; }));
}

Context::~Context() { farewells_.call(); }

void Context::expire() {
  if (!farewells_.delete_aside()) delete this;
}

bool Context::contains(const Device& device) const {
  return std::ranges::any_of(devices_, [&](const Ref<Device>& member) { return device.is_part_of(*member); });
}

bool Context::any_device(bool (*test)(const DeviceTraits&)) const {
  return std::ranges::any_of(devices_, [test](const Ref<Device>& device) { return test(device->traits()); });
}

bool Context::any_device_has(std::string_view extension) const {
  return std::ranges::any_of(devices_,
                             [&](const Ref<Device>& device) { return device->extensions().has(extension); });
}

cl_ulong Context::max_allocation_bytes() const {
  cl_ulong largest = 0;
  for (const Ref<Device>& device : devices_)
    largest = std::max(largest, device->traits().max_allocation_bytes);
  return largest;
}

Callbacks::Ticket Context::notify(const char* reason) noexcept {
  Callbacks call;
  try {
    if (notify_) {
      call.add([self = Ref(*this), text = std::string(reason)] {
        self->notify_(text.c_str(), nullptr, 0, self->user_data_);
      });
    }
  } catch (const std::exception&) {
    report_current_exception("the context's callback is not told");
  }
  return call.post();
}

void Context::on_destruction(std::function<void()> callback) {
  farewells_.add(std::move(callback), [this] { delete this; });
}

}  // namespace tandem
