// An event is a node of the dependency graph. It carries its command from the queue to the driver.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

#include "core/context.hpp"
#include "core/driver.hpp"
#include "core/trace/tracer.hpp"

namespace tandem {

class Queue;
class Recording;

struct Monitor {
  std::mutex mutex;
  std::condition_variable changed;
  Callbacks::Ticket callbacks = 0;  // the last that its events have posted
};

// The one that all user events share.
Monitor& user_event_monitor();

// Who may wait for a command.
enum class Interest : uint8_t { nobody, someone, caller };

class Event final : public ApiObject<cl_event, Kind::event, CL_INVALID_EVENT>, public Task {
 public:
  using Notify = void(CL_CALLBACK*)(cl_event, cl_int, void*);

  explicit Event(Context& context);  // a user event
  Event(Queue& queue, cl_command_type type, Command&& command, Interest interest);
  // It carries each of the recorded commands in turn.
  Event(Queue& queue, Recording& replayed);

  Context& context() const { return context_; }
  Queue* queue() const { return queue_.get(); }
  cl_command_type type() const { return type_; }
  cl_int status() const { return status_.load(std::memory_order_acquire); }
  bool done() const { return status() <= CL_COMPLETE; }
  // These two count once the command is done.
  const Times& times() const { return times_; }
  std::optional<cl_ulong> published(cl_event_info name) const;

  void add_callback(cl_int status, Notify notify, void* user_data);
  // False if it was set before.
  bool set_user_status(cl_int status);
  // Returns the final status.
  cl_int wait();

  // Whether it still waits for other events, and its command passes the test. A replay never does.
  bool waits_with(const std::function<bool(Command&)>& test);

  // Hands the command to the driver. Its memory is in place.
  void run();

  // Keeps the command's buffers from being evicted until it ends. False while one of them is.
  bool hold_memory(size_t stamp);
  void release_memory();

  Command& command() override;
  void begin() override;
  void finish() override { end_command(CL_COMPLETE); }
  void fail(const Error& error) override { fail_with(error.code(), error.what()); }
  void fail(const std::exception_ptr& caught) override;
  void publish(cl_event_info name, cl_ulong value) override { published_.emplace_back(name, value); }
  bool blocks_caller() const override;
  bool may_run_here(uint64_t steps) override;
#ifndef TANDEM_SMALL
  uintptr_t default_device_queue() const override;
  unsigned stream() const override;
  bool is_watched() const override { return is_watched_; }
  bool wants_times() const override { return times_.queued != 0 && (is_watched_ || trace_id()); }
  void set_times(cl_ulong started, cl_ulong ended) override;
#endif
  const Event* event() const override { return this; }

 private:
  friend class Queue;
  class Wait;
  class ReadyList;

  // Why the events that it waits for did not complete. A user event's error cancels, and so does all that
  // follows from it alone.
  enum Setback : uint8_t { cancelled = 1, failed = 2 };

  ~Event() override;

  void depend_on(Event& other);
  void depend_on_locked(Event& other);
  void unblock();
  void dispatch();
  bool shares_stream_with(const Event& other) const;
  bool may_stream();
  void run_in_stream();
  void give_up();
  void fail_with(cl_int code, const char* reason);
  void end_command(cl_int status);
  void lose_output();
  void abandon();
  void complete(cl_int status);
  void post(Callbacks& callbacks);
  Setback setback() const { return !queue_ || setbacks_ == cancelled ? cancelled : failed; }
  cl_ulong stamp() const;

  Context& context_;
  Ref<Object> context_of_user_event_;
  Ref<Queue> queue_;
  Monitor& monitor_;
  const cl_command_type type_;
  Command command_;
  Ref<Recording> replayed_;
  size_t step_ = 0;
  cl_ulong command_started_ = 0;
  cl_ulong command_ended_ = 0;  // by the device's clock
  [[maybe_unused]] bool is_watched_ = true;
  bool is_streamed_ = false;
  bool holds_memory_ = false;
  std::atomic<cl_int> status_{CL_SUBMITTED};
  Times times_{};
  std::vector<std::pair<cl_event_info, cl_ulong>> published_;

  std::atomic<uint32_t> blockers_{1};  // the first is the enqueue call itself
  std::atomic<uint8_t> setbacks_{0};
  std::atomic<bool> has_callbacks_{false};
  std::atomic<bool> user_status_set_{false};
  std::atomic<bool> has_command_{true};
  const void* blocked_thread_ = nullptr;
  Event* next_ready_ = nullptr;

  // Under the monitor.
  std::vector<Ref<Event>> dependents_;
  Callbacks on_running_;
  Callbacks on_end_;
  bool has_sleeper_ = false;
  bool awaits_turn_ = false;  // one of the blockers stands for the older commands
  bool lets_pass_ = false;    // it is in the driver, and the next command may follow it there
  Event* older_ = nullptr;
  Event* newer_ = nullptr;

  // Fixed once enqueued.
  uint64_t number_ = 0;
  bool after_all_older_ = false;
};

}  // namespace tandem
