// Commands that are checked, compiled and planned once, and then replayed under a single event.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "core/queue.hpp"

namespace tandem {

// A command buffer's steps as they were when a replay was enqueued. There is at least one.
class Recording : public Object {
 public:
  using Replays = std::vector<Event*>;  // the first is running

  Recording(Queue& queue, std::vector<std::shared_ptr<Step>> steps, std::shared_ptr<Replays> replays)
      : Object(Kind::recording), queue_(queue), steps_(std::move(steps)), replays_(std::move(replays)) {}

  size_t size() const { return steps_.size(); }
  Step& step(size_t index) const { return *steps_[index]; }

  // A step's plan serves one run at a time, so replays that are ready together take turns. False if this one
  // must wait until `dismiss` returns it.
  bool admit(Event& replay);
  Event* dismiss(Event& replay);

 private:
  Ref<Queue> queue_;
  const std::vector<std::shared_ptr<Step>> steps_;
  const std::shared_ptr<Replays> replays_;  // of all the buffer's recordings, under the queue's monitor
};

class CommandBuffer
    : public ApiObject<cl_command_buffer_khr, Kind::command_buffer, CL_INVALID_COMMAND_BUFFER_KHR> {
 public:
  struct Settings {
    std::vector<cl_properties> properties;  // the list that the user gave
    bool is_mutable = false;
    bool promises_no_more_groups = false;
  };

  // A step, and the place of the one that it replaces.
  using Change = std::pair<cl_sync_point_khr, std::shared_ptr<Step>>;

  CommandBuffer(Queue& queue, Settings settings) : queue_(queue), settings_(std::move(settings)) {}

  Queue& queue() const { return *queue_; }
  const Settings& settings() const { return settings_; }
  bool finalized() const { return finalized_; }
  bool lacks_arguments() const { return incomplete_steps_ > 0; }
  bool has(cl_sync_point_khr point) const { return point >= 1 && point <= last_sync_point_; }

  // Compiles and plans a launch. Below, a null step stands for one that still lacks arguments.
  std::shared_ptr<Step> make_step(cl_command_type type, Command&& command) const;

  // Steps run in the order of recording, which honours every sync point. The buffer keeps `kept` alive.
  cl_sync_point_khr record(std::shared_ptr<Step> step, Ref<Object> kept = {});
  void finalize();
  void require_recording() const;

  // For the replays that are enqueued from now on. Leaves the old steps in `changes`.
  void replace(std::span<Change> changes);

  // Fails with CL_INVALID_OPERATION unless it is finalized and lacks no arguments.
  Ref<Recording> recording();

 private:
  Ref<Queue> queue_;
  const Settings settings_;
  const std::shared_ptr<Recording::Replays> replays_ = std::make_shared<Recording::Replays>();
  std::atomic<bool> finalized_{false};
  std::atomic<cl_sync_point_khr> last_sync_point_{0};
  std::atomic<size_t> incomplete_steps_{0};

  // Changed under the queue's monitor.
  std::vector<std::pair<std::shared_ptr<Step>, Ref<Object>>> steps_;
  Ref<Recording> recording_;      // made when a replay needs it
  bool is_one_sequence_ = false;  // that recording
};

}  // namespace tandem
