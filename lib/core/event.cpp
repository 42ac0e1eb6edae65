#include "core/event.hpp"

#include <algorithm>

#include "core/command_buffer.hpp"
#include "core/contents.hpp"
#include "core/log.hpp"
#include "core/memory.hpp"
#include "core/migrator.hpp"
#include "core/platform.hpp"
#include "core/queue.hpp"
#include "core/residency.hpp"
#include "core/thread.hpp"

namespace tandem {
namespace {

// After a map that the queue made a copy of, nothing may fetch the bytes again, over what the user writes.
void note_mapped(const Command& command) {
  if (const auto* copy = std::get_if<Copy>(&command))
    root_of(copy->from)
        .residency()
        .record(Residency::Change::copied, nullptr, copy->from.offset, copy->from.size);
}

}  // namespace

Monitor& user_event_monitor() {
  static Monitor& monitor = *new Monitor;
  return monitor;
}

// The commands that this thread has made ready and not yet started. A command may finish inside
// Driver::start and release the next, so starting them in a loop keeps a long chain off the stack.
class Event::ReadyList {
 public:
  static ReadyList& of_this_thread() {
    static thread_local ReadyList list;
    return list;
  }

  void push(Event& event) {
    event.next_ready_ = nullptr;
    (first_ ? last_->next_ready_ : first_) = &event;
    last_ = &event;
  }

  // A call that does not block must return soon, however many commands it releases. So what they may do on
  // its thread has a limit, and so has their number.
  void drain_unless_nested(size_t limit = most_commands) {
    if (std::exchange(draining_, true)) return;
    for (size_t count = 0; first_ && (count != limit || !hand_on()); ++count) {
      const Ref<Event> event = std::exchange(first_, first_->next_ready_);
      event->dispatch();
    }
    steps_left_ = most_steps;
    draining_ = false;
  }

  bool spend(uint64_t steps) {
    if (steps > steps_left_) return false;
    steps_left_ -= std::min(steps_left_, steps + steps_per_command);
    return true;
  }

 private:
  static constexpr uint64_t most_steps = 1 << 20;
  static constexpr uint64_t steps_per_command = 512;
  static constexpr size_t most_commands = 4096;

  bool hand_on() {
    try {
      start_thread("tandem-release", [rest = *this] {
        ReadyList& own = of_this_thread() = rest;
        own.draining_ = false;
        own.drain_unless_nested(SIZE_MAX);
      });
    } catch (const std::exception&) {
      return false;
    }
    first_ = nullptr;
    return true;
  }

  Event* first_ = nullptr;
  Event* last_ = nullptr;
  uint64_t steps_left_ = most_steps;
  bool draining_ = false;
};

class Event::Wait final : public Waiter {
 public:
  explicit Wait(const Event& awaited) : awaited_(awaited) {}

  bool satisfied() const override { return awaited_.done(); }

  bool needs(const Task& task) const override {
    const Event* event = task.event();
    if (!event || event->queue_ != awaited_.queue_) return false;
    return event == &awaited_ || (awaited_.after_all_older_ && event->number_ < awaited_.number_);
  }

 private:
  const Event& awaited_;
};

Event::Event(Context& context)
    : context_(context),
      context_of_user_event_(context),
      monitor_(user_event_monitor()),
      type_(CL_COMMAND_USER) {}

Event::Event(Queue& queue, cl_command_type type, Command&& command, Interest interest)
    : context_(queue.context()),
      queue_(queue),
      monitor_(queue.monitor_),
      type_(type),
      command_(std::move(command)),
      is_watched_(interest != Interest::nobody),
      blocked_thread_(interest == Interest::caller ? &ReadyList::of_this_thread() : nullptr) {
  times_.queued = stamp();
}

Event::Event(Queue& queue, Recording& replayed)
    : Event(queue, CL_COMMAND_COMMAND_BUFFER_KHR, Sync{}, Interest::someone) {
  replayed_ = replayed;
}

Event::~Event() = default;

Command& Event::command() { return replayed_ ? replayed_->step(step_).command : command_; }

cl_ulong Event::stamp() const {
  return (queue_->properties() & CL_QUEUE_PROFILING_ENABLE) || trace_id() ? now() : 0;
}

std::optional<cl_ulong> Event::published(cl_event_info name) const {
  if (!done()) return std::nullopt;
  for (const auto& [known, value] : published_) {
    if (known == name) return value;
  }
  return std::nullopt;
}

bool Event::blocks_caller() const { return blocked_thread_ == &ReadyList::of_this_thread(); }

bool Event::may_run_here(uint64_t steps) { return ReadyList::of_this_thread().spend(steps); }

#ifndef TANDEM_SMALL
uintptr_t Event::default_device_queue() const {
  DefaultQueues& defaults = context_.default_queues;
  const std::lock_guard lock(defaults.mutex);
  const auto found = defaults.entries.find(&queue_->device());
  return found == defaults.entries.end() ? 0 : reinterpret_cast<uintptr_t>(found->second.handle);
}

unsigned Event::stream() const { return queue_->stream(); }

void Event::set_times(cl_ulong started, cl_ulong ended) {
  command_started_ = std::max(started, times_.submitted);
  command_ended_ = std::max(ended, command_started_);
}
#endif

// One more blocker keeps the command from starting, and so from ending, while it is looked at.
bool Event::waits_with(const std::function<bool(Command&)>& test) {
  uint32_t blockers = blockers_;
  while (blockers > 0 && !blockers_.compare_exchange_weak(blockers, blockers + 1)) {
  }
  if (blockers == 0) return false;
  const bool passes = !replayed_ && test(command_);
  unblock();
  return passes;
}

// Even a callback that is due at once runs aside. The command has often ended only because it was small, and
// the caller may hold a lock that the callback takes.
void Event::add_callback(cl_int status, Notify notify, void* user_data) {
  const std::lock_guard lock(monitor_.mutex);
  has_callbacks_ = true;
  Callbacks due;
  Callbacks& list = status_ <= status ? due : status == CL_RUNNING ? on_running_ : on_end_;
  list.add([=, this] {
    const cl_int current = status_;
    notify(handle(), current < 0 ? current : status, user_data);
    release();
  });
  post(due);
}

// Under the monitor. Each callback holds a reference from here on.
void Event::post(Callbacks& callbacks) {
  if (callbacks.size() == 0) return;
  for (size_t i = 0; i < callbacks.size(); ++i) retain();
  monitor_.callbacks = callbacks.post();
}

bool Event::set_user_status(cl_int status) {
  if (user_status_set_.exchange(true)) return false;
  retain();  // stands for the queue's reference
  complete(status);
  return true;
}

cl_int Event::wait() {
  if (!done() && queue_) queue_->device().driver().assist(Wait(*this));
  // Even when it is done: the completing thread must have left the monitor before the caller may fork.
  std::unique_lock lock(monitor_.mutex);
  has_sleeper_ = true;
  monitor_.changed.wait(lock, [this] { return done(); });
  const Callbacks::Ticket callbacks = monitor_.callbacks;
  lock.unlock();
  Callbacks::let_end(callbacks);
  return status();
}

void Event::depend_on(Event& other) {
  if (other.status() == CL_COMPLETE) return;
  const std::lock_guard lock(other.monitor_.mutex);
  depend_on_locked(other);
}

void Event::depend_on_locked(Event& other) {
  if (other.status() < 0) setbacks_ |= other.setback();
  if (other.done()) return;
  other.dependents_.emplace_back(this);
  if (!shares_stream_with(other)) ++blockers_;
}

// The queue's order then makes the later one wait for as long as it must.
bool Event::shares_stream_with(const Event& other) const {
  return queue_ == other.queue_ && queue_->streams();
}

void Event::unblock() {
  if (--blockers_ > 0) return;
  ReadyList& ready = ReadyList::of_this_thread();
  ready.push(*this);
  ready.drain_unless_nested();
}

// In a queue that streams, older commands may still be in the driver.
void Event::dispatch() {
  if (done()) return;  // a fork left it behind
  if (setbacks_) {
    if (!queue_->defer(*this)) give_up();
    return;
  }
  try {
    if (step_ == 0) {
      times_.submitted = stamp();
      if (replayed_ && !replayed_->admit(*this)) return;
    }
    is_streamed_ = may_stream();
    if (is_full_build && is_streamed_) return run_in_stream();
    if (queue_->defer(*this)) return;
    track_contents(Moment::ready, command(), context_);
    if (context_.migrator() && !context_.migrator()->stage(*this)) return;
  } catch (...) {
    if (!queue_->defer(*this)) fail(std::current_exception());
    return;
  }
  run();
}

void Event::give_up() {
  log(Topic::error, "command 0x%X does not run: an event that it waits for failed (%d)", type_,
      CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  end_command(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

// Only a command that needs nothing of the core until it ends. Lost bytes are followed one command at a time.
bool Event::may_stream() {
  if (!queue_->streams() || context_.has_failed() || (replayed_ && replayed_->size() > 1)) return false;
  if (std::holds_alternative<Sync>(command()) || std::holds_alternative<HostCall>(command())) return false;
  return !context_.migrator() || context_.migrator()->finds_all_on_device(*this);
}

void Event::run_in_stream() {
  track_contents(Moment::streamed, command(), context_);
  command_started_ = stamp();
  queue_->device().driver().start(*this);
  if (Event* next = queue_->let_pass(*this)) next->unblock();
}

bool Event::hold_memory(size_t stamp) {
  if (holds_memory_) return true;
  holds_memory_ = true;
  bool all_stay = true;
  for_each_root(command(), [&](Memory& memory) { all_stay &= memory.residency().hold(stamp); });
  return all_stay;
}

void Event::release_memory() {
  if (is_full_build && std::exchange(holds_memory_, false))
    for_each_root(command(), [](Memory& memory) { memory.residency().release(); });
}

void Event::run() {
  try {
    track_contents(Moment::starting, command(), context_);
    command_started_ = stamp();
    if (std::holds_alternative<Sync>(command())) return finish();
    if (type_ != CL_COMMAND_SVM_FREE) return queue_->device().driver().start(*this);
    Callbacks freeing;
    freeing.add([this] {
      begin();
      std::get<HostCall>(command_).function();
      finish();
    });
    freeing.post();
  } catch (...) {
    fail(std::current_exception());
  }
}

void Event::begin() {
  if (is_full_build && is_streamed_ && context_.has_failed()) {
    require(!setbacks_, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event that it waits for failed");
    track_contents(Moment::ready, command(), context_);
  }
  command_started_ = stamp();
  if (step_ > 0) return;
  status_ = CL_RUNNING;
  if (!has_callbacks_) return;
  const std::lock_guard lock(monitor_.mutex);
  post(on_running_);
}

void Event::fail(const std::exception_ptr& caught) {
  try {
    std::rethrow_exception(caught);
  } catch (const Error& error) {
    fail(error);
  } catch (const std::bad_alloc&) {
    fail_with(CL_OUT_OF_HOST_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    fail_with(CL_OUT_OF_RESOURCES, error.what());
  } catch (...) {
    fail_with(CL_OUT_OF_RESOURCES, "unknown exception");
  }
}

void Event::fail_with(cl_int code, const char* reason) {
  if (setbacks_) return give_up();
  log(Topic::error, "command 0x%X failed on %s: %s (%d)", type_, queue_->device().traits().name.c_str(),
      reason, code);
  if (const Callbacks::Ticket told = context_.notify(reason)) {
    const std::lock_guard lock(monitor_.mutex);
    monitor_.callbacks = std::max(monitor_.callbacks, told);
  }
  queue_->note_failure(code);
  end_command(code);
}

void Event::end_command(cl_int status) {
  if (done()) return;  // the command forked, and this is the child
  const cl_ulong started = std::exchange(command_started_, 0);
  if (step_ == 0) times_.started = started;
  times_.ended = command_ended_ ? std::exchange(command_ended_, 0) : stamp();
  try {
    if (status == CL_COMPLETE) track_contents(Moment::succeeded, command(), context_);
    if (is_full_build && status == CL_COMPLETE && type_ == CL_COMMAND_MAP_BUFFER) note_mapped(command_);
  } catch (const std::bad_alloc&) {
    status = CL_OUT_OF_HOST_MEMORY;
    queue_->note_failure(status);
  }
  if (status < 0 && setback() == failed) lose_output();
  release_memory();
  if (trace_id()) {
    trace({queue_->device(),
           queue_->trace_id(),
           trace_id(),
           replayed_ ? replayed_->step(step_).type : type_,
           command(),
           {times_.queued, times_.submitted, started, times_.ended},
           status});
  }

  if (!replayed_) return complete(status);
  ReadyList& ready = ReadyList::of_this_thread();
  if (status == CL_COMPLETE && ++step_ < replayed_->size()) {
    ready.push(*this);
    return ready.drain_unless_nested();
  }
  if (Event* next = replayed_->dismiss(*this)) ready.push(*next);
  complete(status);
}

void Event::lose_output() {
  if (!replayed_) return track_contents(Moment::failed, command_, context_);
  for (size_t step = step_; step < replayed_->size(); ++step)
    track_contents(Moment::failed, replayed_->step(step).command, context_);
}

void Event::abandon() {
  status_ = CL_OUT_OF_RESOURCES;
  if (has_command_) lose_output();
}

void Event::complete(cl_int status) {
  // It lets go of its buffers before anyone can see that it is done.
  has_command_ = false;
  command_.emplace<Sync>();
  replayed_ = {};

  std::unique_lock lock(monitor_.mutex);
  status_.store(status, std::memory_order_release);
  Event* successor = queue_ ? queue_->remove(*this) : nullptr;
  const std::vector<Ref<Event>> dependents = std::move(dependents_);
  for (const Ref<Event>& dependent : dependents) {
    if (status < 0) dependent->setbacks_ |= setback();
  }
  post(on_running_);
  post(on_end_);
  if (has_sleeper_) monitor_.changed.notify_all();
  lock.unlock();

  ReadyList& ready = ReadyList::of_this_thread();
  if (successor && --successor->blockers_ == 0) ready.push(*successor);
  for (const Ref<Event>& dependent : dependents) {
    if (!dependent->shares_stream_with(*this) && --dependent->blockers_ == 0) ready.push(*dependent);
  }
  release();
  ready.drain_unless_nested();
}

}  // namespace tandem
