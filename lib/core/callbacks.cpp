#include "core/callbacks.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>

#include "core/error.hpp"
#include "core/platform.hpp"
#include "core/thread.hpp"

namespace tandem {
namespace {

// A callback that has run this long counts as blocked, and holds up no others.
constexpr cl_ulong blocked_nanoseconds = 50'000'000;
// One that has run this long holds up no wait.
constexpr cl_ulong brief_nanoseconds = 2'000'000;
// About what a sleep and a wake-up would cost.
constexpr cl_ulong linger_nanoseconds = 60'000;

thread_local bool is_calling = false;

class Callers {
 public:
  using Ticket = Callbacks::Ticket;

  explicit Callers(Ticket posted) noexcept : posted_(posted), passed_(posted), started_(posted) {}

  Ticket posted() const { return posted_; }

  void require_thread() {
    if (idle_ > 0) return;
    const std::lock_guard lock(mutex_);
    if (idle_ == 0) start_caller();
  }

  Ticket post(std::list<std::function<void()>>& calls) {
    const std::lock_guard lock(mutex_);
    posted_ += calls.size();
    due_.splice(due_.end(), calls);
    keep_one_idle();
    if (running_since_ ? watching_ == 0 : !lingering_) changed_.notify_one();
    return posted_;
  }

  void let_end(Ticket ticket) {
    if (passed_ >= ticket || is_calling) return;
    for (const cl_ulong start = now(); passed_ < ticket; sched_yield()) {
      const cl_ulong since = running_since_;
      const cl_ulong time = now();
      if ((since && time - since > brief_nanoseconds) || time - start > blocked_nanoseconds) return;
    }
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  void start_caller() {
    start_thread("tandem-callback", [this] { serve(); });
    ++idle_;
  }

  // Without it, calls wait for a running one to end, or for the next posting.
  void keep_one_idle() {
    try {
      if (idle_ == 0) start_caller();
    } catch (const std::exception&) {
      report_current_exception("going on with fewer threads for callbacks");
    }
  }

  void serve() {
    is_calling = true;
    Lock lock(mutex_);
    while (true) {
      const cl_ulong time = now();
      const cl_ulong turn = running_since_ ? running_since_ + blocked_nanoseconds : 0;
      if (due_.empty()) {
        if (idle_ > 2) break;
        changed_.wait(lock);
      } else if (time < turn) {
        ++watching_;
        changed_.wait_for(lock, std::chrono::nanoseconds(turn - time));
        --watching_;
      } else {
        call_next(lock, time);
        if (due_.empty() && !lingering_) linger(lock);
      }
    }
    --idle_;
  }

  void call_next(Lock& lock, cl_ulong time) {
    std::function<void()> call = std::move(due_.front());
    due_.pop_front();
    running_since_ = time;
    passed_ = started_;
    const Ticket ticket = ++started_;
    --idle_;
    keep_one_idle();
    if (!due_.empty() && watching_ == 0) changed_.notify_one();
    lock.unlock();
    try {
      std::exchange(call, nullptr)();
    } catch (const std::exception&) {
      report_current_exception("a callback");
    }
    lock.lock();
    ++idle_;
    if (ticket != started_) return;
    running_since_ = 0;
    passed_ = ticket;
  }

  void linger(Lock& lock) {
    const Ticket seen = posted_;
    lingering_ = true;
    lock.unlock();
    for (const cl_ulong end = now() + linger_nanoseconds; posted_ == seen && now() < end;) sched_yield();
    lock.lock();
    lingering_ = false;
  }

  // Changed under the mutex, and also read without it.
  std::atomic<Ticket> posted_;
  std::atomic<Ticket> passed_;              // the calls up to it have ended or count as blocked
  std::atomic<cl_ulong> running_since_{0};  // of the newest call, until it ends
  std::atomic<unsigned> idle_{0};           // threads that are in no call

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<std::function<void()>> due_;
  Ticket started_;
  unsigned watching_ = 0;  // threads that will wake if the running call blocks
  bool lingering_ = false;
};

// Never destroyed, since the threads outlive the static objects. A forked child can make it with no memory.
alignas(Callers) std::byte room[sizeof(Callers)];
Callers& callers = *new (room) Callers(0);

}  // namespace

void Callbacks::add(std::function<void()> call) {
  callers.require_thread();
  calls_.push_back(std::move(call));
}

Callbacks::Ticket Callbacks::post() noexcept { return calls_.empty() ? 0 : callers.post(calls_); }

void Callbacks::let_end(Ticket ticket) {
  if (ticket) callers.let_end(ticket);
}

void Callbacks::start_afresh() { std::construct_at(&callers, callers.posted()); }

void Farewells::add(std::function<void()> callback, std::function<void()> delete_owner) {
  const std::lock_guard lock(mutex_);
  if (deletion_.size() == 0) deletion_.add(std::move(delete_owner));
  callbacks_.push_back(std::move(callback));
}

bool Farewells::delete_aside() {
  const Callbacks::Ticket ticket = Callbacks(std::move(deletion_)).post();
  Callbacks::let_end(ticket);
  return ticket != 0;
}

void Farewells::call() {
  std::for_each(callbacks_.rbegin(), callbacks_.rend(), [](auto& callback) { callback(); });
}

}  // namespace tandem
