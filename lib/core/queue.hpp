// A queue puts commands in order and routes them to its device.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "core/command.hpp"
#include "core/context.hpp"
#include "core/event.hpp"

namespace tandem {

inline constexpr cl_command_queue_properties host_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

class Queue : public ApiObject<cl_command_queue, Kind::queue, CL_INVALID_COMMAND_QUEUE> {
 public:
  // `property_list` is what the user gave clCreateCommandQueueWithProperties.
  Queue(Context& context, Device& device, cl_command_queue_properties properties,
        std::vector<cl_queue_properties> property_list);

  Context& context() const { return *context_; }
  Device& device() const { return *device_; }
  cl_command_queue_properties properties() const { return properties_; }
  const std::vector<cl_queue_properties>& property_list() const { return property_list_; }
  bool in_order() const { return !(properties_ & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }
  // Its commands may follow each other into the driver.
  bool streams() const { return is_full_build && streams_; }
  unsigned stream() const { return stream_; }

  // The command starts as soon as it can, perhaps before this returns.
  Ref<Event> enqueue(cl_command_type type, Command&& command, std::span<Event* const> waits,
                     Interest interest);

  // It was recorded for this queue's device.
  Ref<Event> replay(Recording& recording, std::span<Event* const> waits);

  // Waits for every command enqueued so far.
  void finish();

  // A command that fails on the device leaves its buffers unwritten. So that a program which watches no
  // events cannot take them for results, the next blocking call fails, unless the event was seen first.
  void note_failure(cl_int code) { unseen_failure_ = code; }
  cl_int take_failure() { return unseen_failure_ == CL_SUCCESS ? CL_SUCCESS : unseen_failure_.exchange(0); }

  // Under the monitor.
  void add_unfinished_to(std::vector<Ref<Event>>& events) const;

  Monitor& monitor() { return monitor_; }
  // In a forked child: the unfinished commands have failed. Their callbacks never run.
  void abandon_commands();

 private:
  friend class Event;

  ~Queue() override;

  Ref<Event> add(Ref<Event> event, std::span<Event* const> waits);
  void trace_dependencies(const Event& event, std::span<Event* const> waits);
  void append(Event& event, bool after_all_older, bool is_barrier);
  // Returns the command that was waiting to become the oldest, if it now is.
  Event* remove(Event& event);
  // The event is in the driver. Returns the command that was waiting for that.
  Event* let_pass(Event& event);
  // False if the event is the oldest. Otherwise it is dispatched again when it is.
  bool defer(Event& event);

  Ref<Context> context_;
  Ref<Device> device_;
  cl_command_queue_properties properties_;
  std::vector<cl_queue_properties> property_list_;
  const bool streams_;
  const unsigned stream_;
  std::atomic<cl_int> unseen_failure_{CL_SUCCESS};
  std::atomic<uint64_t> last_traced_{0};

  Monitor monitor_;  // guards what follows, and the queue's events
  // The unfinished commands form a list, through the events themselves.
  Event* newest_ = nullptr;
  Event* barrier_ = nullptr;  // the newest unfinished one, in an out-of-order queue
  uint64_t enqueued_ = 0;
};

}  // namespace tandem
