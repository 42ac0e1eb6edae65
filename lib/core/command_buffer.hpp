// Commands that are checked, compiled and planned once, and then replayed under a single event.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "core/queue.hpp"

namespace tandem {

class CommandBuffer
    : public ApiObject<cl_command_buffer_khr, Kind::command_buffer, CL_INVALID_COMMAND_BUFFER_KHR> {
 public:
  struct Step {
    cl_command_type type;
    Command command;
  };

  // `properties` is the list that the user gave.
  CommandBuffer(Queue& queue, std::vector<cl_properties> properties)
      : queue_(queue), properties_(std::move(properties)) {}

  Queue& queue() const { return *queue_; }
  const std::vector<cl_properties>& properties() const { return properties_; }
  bool finalized() const { return finalized_; }
  bool has(cl_sync_point_khr point) const { return point >= 1 && point <= last_sync_point_; }

  // Steps run in the order of recording, which honours every sync point.
  cl_sync_point_khr record(cl_command_type type, Command&& command);
  void finalize();
  void require_recording() const;

  // Once finalized, there is at least one step.
  size_t size() const { return steps_.size(); }
  Step& step(size_t index) const { return *steps_[index]; }

  // A step's plan serves one run at a time, so replays that are ready together take turns. False if this one
  // must wait until `dismiss` returns it.
  bool admit(Event& replay);
  Event* dismiss(Event& replay);

 private:
  Ref<Queue> queue_;
  const std::vector<cl_properties> properties_;
  std::atomic<bool> finalized_{false};
  std::atomic<cl_sync_point_khr> last_sync_point_{0};

  // Changed under the queue's monitor.
  std::vector<std::unique_ptr<Step>> steps_;
  std::vector<Event*> replays_;  // the first is running
};

}  // namespace tandem
