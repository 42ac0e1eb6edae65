#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "core/callbacks.hpp"
#include "core/default_queues.hpp"
#include "core/device.hpp"
#include "core/svm.hpp"

namespace tandem {

class Migrator;

class Context : public ApiObject<cl_context, Kind::context, CL_INVALID_CONTEXT> {
 public:
  using Notify = void(CL_CALLBACK*)(const char* reason, const void*, size_t, void* user_data);

  Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties, Notify notify,
          void* user_data);

  const std::vector<Ref<Device>>& devices() const { return devices_; }
  const std::vector<cl_context_properties>& properties() const { return properties_; }

  // True of the context's devices and of their sub-devices.
  bool contains(const Device& device) const;
  bool any_device(bool (*test)(const DeviceTraits&)) const;
  bool any_device_has(std::string_view extension) const;
  cl_ulong max_allocation_bytes() const;

  SvmHeap& svm() { return svm_; }
#ifndef TANDEM_SMALL
  DefaultQueues default_queues;
  // Some kernel has been told of shared memory that is not among its arguments.
  std::atomic<bool> has_indirect_access{false};
#endif

  // Null when all devices share the host's memory.
  Migrator* migrator() const { return migrator_.get(); }
  // Residencies are kept up to date: there is a migrator, or a command has failed.
  bool tracks_contents() const { return migrator_ || has_failed_; }
  bool has_failed() const { return has_failed_; }
  void note_failure() { has_failed_ = true; }

  // Tells the user's callback of a failure that no call can return.
  Callbacks::Ticket notify(const char* reason) noexcept;
  void on_destruction(std::function<void()> callback);

 private:
  ~Context() override;
  void expire() override;

  std::vector<Ref<Device>> devices_;
  std::vector<cl_context_properties> properties_;
  Notify notify_;
  void* user_data_;
  SvmHeap svm_;
  std::shared_ptr<Migrator> migrator_;
  std::atomic<bool> has_failed_{false};
  Farewells farewells_;
};

}  // namespace tandem
