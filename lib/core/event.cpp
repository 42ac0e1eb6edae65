#include "core/event.hpp"

#include <algorithm>

#include "core/command_buffer.hpp"
#include "core/log.hpp"
#include "core/migrator.hpp"
#include "core/platform.hpp"
#include "core/queue.hpp"

namespace tandem {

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

  void drain() {
    const bool outer = std::exchange(draining_, true);
    while (first_) {
      const Ref<Event> event = std::exchange(first_, first_->next_ready_);
      event->dispatch();
    }
    draining_ = outer;
  }

  void drain_unless_nested() {
    if (!draining_) drain();
  }

  // A callback that blocks runs inside a drain, which cannot go on until it returns.
  template <class Body>
  void suspend_for(Body body) {
    drain();
    const bool outer = std::exchange(draining_, false);
    body();
    draining_ = outer;
  }

 private:
  Event* first_ = nullptr;
  Event* last_ = nullptr;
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

Event::Event(Queue& queue, cl_command_type type, Command&& command, bool blocking)
    : context_(queue.context()),
      queue_(queue),
      monitor_(queue.monitor_),
      type_(type),
      command_(std::move(command)),
      blocked_thread_(blocking ? &ReadyList::of_this_thread() : nullptr) {
  times_.queued = stamp();
}

Event::Event(Queue& queue, CommandBuffer& replayed)
    : Event(queue, CL_COMMAND_COMMAND_BUFFER_KHR, Sync{}, false) {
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

void Event::add_callback(const Callback& callback) {
  std::unique_lock lock(monitor_.mutex);
  has_callbacks_ = true;
  const cl_int current = status_;
  if (current > callback.status) return callbacks_.push_back(callback);
  lock.unlock();
  callback.function(handle(), current < 0 ? current : callback.status, callback.user_data);
}

bool Event::set_user_status(cl_int status) {
  if (user_status_set_.exchange(true)) return false;
  retain();  // stands for the queue's reference
  complete(status);
  return true;
}

cl_int Event::wait() {
  if (!done()) {
    ReadyList::of_this_thread().suspend_for([this] {
      if (queue_) queue_->device().driver().assist(Wait(*this));
    });
  }
  // Even when it is done: the completing thread must have left the monitor before the caller may fork.
  std::unique_lock lock(monitor_.mutex);
  has_sleeper_ = true;
  monitor_.changed.wait(lock, [this] { return done(); });
  return status();
}

void Event::depend_on(Event& other) {
  if (other.status() == CL_COMPLETE) return;
  const std::lock_guard lock(other.monitor_.mutex);
  depend_on_locked(other);
}

void Event::depend_on_locked(Event& other) {
  if (other.status() < 0) dependency_failed_ = true;
  if (other.done()) return;
  other.dependents_.emplace_back(this);
  ++blockers_;
}

void Event::unblock() {
  if (--blockers_ > 0) return;
  ReadyList& ready = ReadyList::of_this_thread();
  ready.push(*this);
  ready.drain_unless_nested();
}

void Event::dispatch() {
  if (done()) return;  // a fork left it behind
  if (dependency_failed_) {
    log(Topic::error, "command 0x%X does not run: an event that it waits for failed (%d)", type_,
        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    return end_command(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  }
  try {
    if (step_ == 0) {
      times_.submitted = stamp();
      if (replayed_ && !replayed_->admit(*this)) return;
    }
    if (context_.migrator() && !context_.migrator()->stage(*this)) return;
  } catch (...) {
    return fail(std::current_exception());
  }
  run();
}

void Event::run() {
  try {
    if (context_.migrator()) writes_ = Writes(command());
    command_started_ = stamp();
    if (std::holds_alternative<Sync>(command())) return finish();
    queue_->device().driver().start(*this);
  } catch (...) {
    fail(std::current_exception());
  }
}

void Event::begin() {
  command_started_ = stamp();
  if (step_ > 0) return;
  status_ = CL_RUNNING;
  while (has_callbacks_) {
    std::unique_lock lock(monitor_.mutex);
    const auto due = std::ranges::find(callbacks_, CL_RUNNING, &Callback::status);
    if (due == callbacks_.end()) return;
    const Callback callback = *due;
    callbacks_.erase(due);
    lock.unlock();
    callback.function(handle(), CL_RUNNING, callback.user_data);
  }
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
  log(Topic::error, "command 0x%X failed on %s: %s (%d)", type_, queue_->device().traits().name.c_str(),
      reason, code);
  context_.notify(reason);
  queue_->note_failure(code);
  end_command(code);
}

void Event::end_command(cl_int status) {
  if (done()) return;  // the command forked, and this is the child
  const cl_ulong started = std::exchange(command_started_, 0);
  if (step_ == 0) times_.started = started;
  times_.ended = stamp();
  try {
    if (context_.migrator()) std::exchange(writes_, {}).record(status == CL_COMPLETE);
  } catch (const std::bad_alloc&) {
    status = CL_OUT_OF_HOST_MEMORY;
    queue_->note_failure(status);
  }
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

void Event::complete(cl_int status) {
  // It lets go of its buffers before anyone can see that it is done.
  command_.emplace<Sync>();
  replayed_ = {};

  std::unique_lock lock(monitor_.mutex);
  status_.store(status, std::memory_order_release);
  Event* successor = queue_ ? queue_->remove(*this) : nullptr;
  const std::vector<Ref<Event>> dependents = std::move(dependents_);
  const std::vector<Callback> callbacks = std::move(callbacks_);
  if (has_sleeper_) monitor_.changed.notify_all();
  lock.unlock();

  ReadyList& ready = ReadyList::of_this_thread();
  if (successor && --successor->blockers_ == 0) ready.push(*successor);
  for (const Ref<Event>& dependent : dependents) {
    if (status < 0) dependent->dependency_failed_ = true;
    if (--dependent->blockers_ == 0) ready.push(*dependent);
  }
  for (const Callback& callback : callbacks) {
    callback.function(handle(), status < 0 ? status : callback.status, callback.user_data);
  }
  release();
  ready.drain_unless_nested();
}

}  // namespace tandem
