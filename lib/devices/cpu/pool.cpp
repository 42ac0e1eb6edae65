#include "devices/cpu/pool.hpp"

#include <sched.h>

#include <algorithm>
#include <array>

#include "core/platform.hpp"
#include "core/thread.hpp"

namespace tandem::cpu {
namespace {

// About what a sleep and a wake-up would cost.
constexpr uint64_t idle_spin_nanoseconds = 60'000;
// How long the last seat is kept for the application's thread, whose next call is often a wait.
constexpr uint64_t grace_nanoseconds = 3'000;
// How long a brief job is left to the thread that posts it or waits for it: once to twice this.
constexpr uint64_t watch_nanoseconds = 2'000;
// After this long a spinning thread lets others have its processor.
constexpr uint64_t yield_after_nanoseconds = 5'000;
// A spinning thread that loses its processor for this long is slower to come than a sleeper would be. If a
// job had to wait for that, workers do not spin for a while.
constexpr uint64_t crowded_out_nanoseconds = 200'000;
constexpr uint64_t no_spin_nanoseconds = 100'000'000;
constexpr unsigned wake_fan_out = 4;
// A waiter looks no further, so that its cost does not grow with the backlog.
constexpr unsigned search_depth = 16;

// Set while a thread finishes a task and will look for its next job afterwards.
thread_local const Pool* returning_to = nullptr;
thread_local bool is_worker_thread = false;

void relax() {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#else
  asm volatile("yield");
#endif
}

// The lock is held for less time than it takes to fall asleep.
void acquire(std::unique_lock<std::mutex>& lock) {
  for (int attempt = 0; attempt < 100; ++attempt) {
    if (lock.try_lock()) return;
    relax();
  }
  lock.lock();
}

}  // namespace

Pool::Pool(unsigned size, std::function<void(unsigned)> place)
    : size_(size), place_(std::move(place)), workers_(size) {
  // By halves, quarters and so on, so that a job of few seats gets the caches and memory of all sockets.
  // Worker 0 comes last, as a waiting thread takes its seat.
  unsigned turns = 0;
  workers_[0].turn = size;
  for (uint64_t parts = 2; turns + 1 < size; parts *= 2) {
    for (uint64_t part = 1; part < parts; part += 2)
      if (unsigned& turn = workers_[part * size / parts].turn; turn == 0) turn = ++turns;
  }
  asleep_.reserve(size);
  for (unsigned index = 0; index < size; ++index) fall_asleep(index);
}

void Pool::fall_asleep(unsigned index) {
  const auto turn = [&](unsigned each) { return workers_[each].turn; };
  asleep_.insert(std::ranges::upper_bound(asleep_, turn(index), std::greater(), turn), index);
}

void Pool::note_caller() {
  if (!is_worker_thread) caller_cpu_ = sched_getcpu();
}

// The system likes to wake a thread beside its waker, where the two would take turns for milliseconds. That
// processor is left to the application and to worker 0.
void Pool::make_way(unsigned index) noexcept {
  try {
    if (auto& affinity = workers_[index].affinity; affinity && index != 0) affinity->avoid(caller_cpu_);
  } catch (const std::bad_alloc&) {
    workers_[index].affinity.reset();
  }
}

// Without the lock, until something changes, a brief job lingers or `done` holds. False if the time runs out
// with no sign of life.
template <class Condition>
bool Pool::spin(Lock& lock, uint64_t nanoseconds, Condition done) {
  const uint32_t seen = changes_.load(std::memory_order_relaxed);
  const uint32_t first_brief = brief_jobs_.load(std::memory_order_relaxed);
  uint32_t last_brief = first_brief;
  lock.unlock();
  const uint64_t start = now();
  uint64_t spent = 0;
  uint64_t next_look = watch_nanoseconds;
  while (changes_.load(std::memory_order_relaxed) == seen && !done() && spent < nanoseconds) {
    if (spent > yield_after_nanoseconds) sched_yield();
    relax();
    const uint64_t before = std::exchange(spent, now() - start);
    if (spent < next_look) continue;
    next_look = spent + watch_nanoseconds;
    const uint32_t brief = brief_jobs_.load(std::memory_order_relaxed);
    if (spent - before > crowded_out_nanoseconds && brief - last_brief <= 1 && open_seats_ > 0 && busy_ == 0)
      spin_from_ = start + no_spin_nanoseconds;
    if (std::exchange(last_brief, brief) == brief && open_seats_ > 0 && busy_ < size_) break;
  }
  acquire(lock);
  return spent < nanoseconds || brief_jobs_.load(std::memory_order_relaxed) != first_brief;
}

void Pool::start_worker(unsigned index) {
  start_thread("tandem-worker", [self = shared_from_this(), index] { self->serve(index); });
  workers_[index].started = true;
  ++alive_;
}

// How many more threads could work now, if `expected` turn up besides the workers that are on their way.
unsigned Pool::shortfall(unsigned expected) const {
  const unsigned wanted = std::min<uint64_t>(open_seats_, size_ - busy_);
  return wanted - std::min(wanted, coming_ + expected);
}

// Releases the lock. Those that it wakes will wake more.
void Pool::recruit(Lock& lock, unsigned expected) {
  std::array<sem_t*, wake_fan_out> chosen{};
  size_t count = 0;
  while (count < chosen.size() && shortfall(expected) > 0 && !asleep_.empty()) {
    const unsigned index = asleep_.back();
    asleep_.pop_back();
    try {
      if (!workers_[index].started) start_worker(index);
    } catch (const std::exception&) {
      report_current_exception("going on with fewer workers");
      continue;
    }
    make_way(index);
    ++coming_;
    chosen[count++] = &workers_[index].wake;
  }
  lock.unlock();
  for (size_t i = 0; i < count; ++i) sem_post(chosen[i]);
}

// Releases the lock. One thread that will look at the open seats is enough, since it will see to the others.
void Pool::ensure_watcher(Lock& lock, bool is_expected) {
  recruit(lock, is_expected || coming_ > 0 ? size_ : std::max(shortfall(0), 1U) - 1);
}

void Pool::post(std::unique_ptr<Job> job, bool join) {
  Lock lock(mutex_, std::defer_lock);
  acquire(lock);
  add(lock, std::move(job), join);
}

bool Pool::join_if_idle(std::unique_ptr<Job> job) {
  Lock lock(mutex_, std::defer_lock);
  acquire(lock);
  if (busy_ + open_seats_ > 0) return false;
  add(lock, std::move(job), true);
  return true;
}

// Releases the lock.
void Pool::add(Lock& lock, std::unique_ptr<Job> job, bool join) {
  note_caller();
  // With one worker every job gets done. Without, fail now.
  if (alive_ == 0) start_worker(asleep_.back());
  const auto entry = jobs_.insert(jobs_.end(), job.get());
  const bool is_brief = job->seems_brief();
  join = join && busy_ + open_seats_ < size_;
  open_seats_ += job.release()->open_seats();
  (is_brief ? brief_jobs_ : changes_).fetch_add(1, std::memory_order_relaxed);

  if (join) {
    take_part(lock, entry, 0, false);
    return recruit(lock, 0);
  }
  // A seat is left open only if some thread is sure to come, since that thread will see to it.
  const bool returning = returning_to == this;
  if (is_brief) return ensure_watcher(lock, returning);
  recruit(lock, returning + (shortfall(0) + coming_ > 1));
}

void Pool::withdraw(Job& job) {
  open_seats_ -= job.open_seats();
  job.close();
  // It is near the front, or it was joined as it was posted.
  jobs_.erase(jobs_.back() == &job ? std::prev(jobs_.end()) : std::ranges::find(jobs_, &job));
}

void Pool::take_part(Lock& lock, Jobs::iterator entry, unsigned seat, bool is_worker) {
  Job& job = **entry;
  seat = job.take_seat(seat, size_);
  --open_seats_;
  ++busy_;
  if (job.open_seats() == 0) jobs_.erase(entry);

  if (job.seems_brief() && job.seated() == 1) {
    ensure_watcher(lock, false);
  } else {
    if (is_worker && shortfall(0) == 1) spin(lock, grace_nanoseconds, [this] { return busy_ == size_; });
    recruit(lock, 0);
  }
  job.work(seat);

  acquire(lock);
  --busy_;
  if (job.open_seats() > 0) withdraw(job);
  if (!job.leave()) return;
  // Other jobs must not wait for the commands that this one releases.
  recruit(lock, 0);
  const Pool* outer = std::exchange(returning_to, is_worker ? this : nullptr);
  Job::finish(std::unique_ptr<Job>(&job));
  returning_to = outer;
  acquire(lock);
}

void Pool::serve(unsigned index) {
  is_worker_thread = true;
  Lock lock(mutex_, std::defer_lock);
  // Jobs count on this thread from its start on, so nothing may end it.
  try {
    place_(index);
    const std::lock_guard guard(mutex_);
    workers_[index].affinity.emplace();
  } catch (const std::exception&) {
    report_current_exception("a worker may run on any processor");
  }
  while (true) {
    while (sem_wait(&workers_[index].wake) != 0) continue;
    acquire(lock);
    --coming_;
    for (bool patient = true; !closed_;) {
      if (!jobs_.empty() && busy_ < size_) {
        if (sched_getcpu() == caller_cpu_) make_way(index);
        take_part(lock, jobs_.begin(), index, true);
        patient = true;
      } else if (patient && busy_ + coming_ + 1 < std::max(size_, 2U) + (busy_ > 0) && now() >= spin_from_) {
        // When all is idle, one processor is left to the application.
        ++coming_;
        patient = spin(lock, idle_spin_nanoseconds, [] { return false; });
        --coming_;
      } else {
        break;
      }
    }
    if (closed_) return;
    fall_asleep(index);
    lock.unlock();
  }
}

// Older jobs keep their claim on threads. Otherwise two launches whose groups wait for each other could each
// get a part of the threads, and neither all.
Pool::Jobs::iterator Pool::find_needed(const Waiter& waiter) {
  size_t claimed = busy_;
  auto entry = jobs_.begin();
  for (unsigned depth = 0; depth < search_depth && entry != jobs_.end() && claimed < size_;
       ++depth, ++entry) {
    if (!(*entry)->needs_worker() && waiter.needs((*entry)->task())) return entry;
    claimed += (*entry)->open_seats();
  }
  return jobs_.end();
}

void Pool::assist(const Waiter& waiter) {
  Lock lock(mutex_, std::defer_lock);
  acquire(lock);
  note_caller();
  // Spinning is measured from the last useful work, so that other queues' jobs cannot keep it going.
  uint64_t deadline = now() + idle_spin_nanoseconds;
  while (!waiter.satisfied()) {
    if (const auto entry = find_needed(waiter); entry != jobs_.end()) {
      take_part(lock, entry, 0, false);
      deadline = now() + idle_spin_nanoseconds;
    } else if (const uint64_t time = now(); time < deadline && busy_ < size_) {
      spin(lock, deadline - time, [&] { return waiter.satisfied(); });
    } else {
      break;
    }
  }
  recruit(lock, 0);
}

void Pool::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (Worker& worker : workers_) sem_post(&worker.wake);
}

}  // namespace tandem::cpu
