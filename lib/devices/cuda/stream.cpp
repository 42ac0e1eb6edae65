#include "devices/cuda/stream.hpp"

#include <algorithm>
#include <chrono>

#include "core/platform.hpp"
#include "core/thread.hpp"

namespace tandem::cuda {
namespace {

using namespace std::chrono_literals;

// NVIDIA's driver makes the sender wait when about 1020 calls are queued, and a timed launch takes four.
constexpr size_t most_sent = 250;
constexpr uint32_t most_unmarked = 64;
// A GPU that has faulted makes no more marks, so the driver is asked after this many nanoseconds without one.
constexpr cl_ulong between_questions = 100'000;

// Waking a thread costs a launch a third more. So the stream's own looks for itself, for a while after the
// last command, and more rarely as a long one goes on.
constexpr auto shortest_nap = 50us;
constexpr auto longest_nap = 1000us;
constexpr auto nap_while_fed = 400us;  // each look holds up the sender, also inside NVIDIA's driver
constexpr int64_t naps_before_sleep = 100;

cl_ulong nanoseconds_between(const OwnedEvent& first, const OwnedEvent& second) {
  float milliseconds = 0;
  const auto measure = [&] { return api().milliseconds_between(&milliseconds, first.get(), second.get()); };
  if (measure() != Result::success) {
    check(api().await_event(second.get()), "tell the time");
    check(measure(), "tell the time");
  }
  return static_cast<cl_ulong>(1e6 * milliseconds);
}

}  // namespace

void Stream::Mutex::lock() {
  constexpr cl_ulong patience = 50'000;
  if (mutex_.try_lock()) return;
  for (const cl_ulong start = now(); now() - start < patience;) {
    if (mutex_.try_lock()) return;
  }
  mutex_.lock();
}

void Stream::Alarm::ring() {
  const std::lock_guard lock(mutex_);
  has_rung_ = true;
  rung_.notify_one();
}

void Stream::Alarm::wait(std::chrono::microseconds longest) {
  std::unique_lock lock(mutex_);
  rung_.wait_for(lock, longest, [this] { return has_rung_; });
  has_rung_ = false;
}

Stream::Stream(Gpu& gpu, Operations& operations) : gpu_(gpu), operations_(operations) {
  const Current current(gpu);
  handle_ = make_stream(gpu);
  progress_ = make_host_block(gpu, sizeof(uint32_t));
  reached() = 0;
}

std::atomic_ref<uint32_t> Stream::reached() const {
  return std::atomic_ref(*reinterpret_cast<uint32_t*>(progress_.get()));
}

void Stream::add(Task& task) {
  const Current current(gpu_);
  Lock lock(mutex_);
  if (!has_thread_) start_thread("tandem-cuda", [this] { serve(); });
  has_thread_ = true;
  waiting_.push_back({&task, task.is_watched()});
  ++unfinished_;
  ++added_;
  const bool is_for_queue = task.stream() != 0;
  send_waiting();
  const bool needs_thread = waiting_.size() == 1 && waiting_.front().is_hosted && !task.blocks_caller();
  if (std::exchange(is_asleep_, false) || needs_thread) alarm_.ring();

  // Another thread that ended the tasks of a busy queue would contend with this one for each.
  if (!is_for_queue || added_ < 2 || std::exchange(is_advancing_, true)) return;
  was_assisted_ |= retire(lock, Result::success);
  is_advancing_ = false;
}

bool Stream::can_send() const {
  return !waiting_.empty() && !waiting_.front().is_hosted && sent_.size() < most_sent;
}

void Stream::send_waiting() {
  while (can_send()) {
    Job& job = waiting_.front();
    if (!sent_.empty() && (sent_.back().is_watched || last_sent_ - last_marked_ >= most_unmarked)) mark();
    try {
      job.is_hosted = !send(job);
    } catch (...) {
      job.failure = std::current_exception();
    }
    if (!job.is_hosted) count_as_sent();
  }
}

bool Stream::send(Job& job) {
  const bool wants_times = job.task->wants_times();
  if (wants_times) {
    job.sent = now();
    job.start = take_time();
    job.lead = std::exchange(lead_, {});
  } else if (!lead_.start) {
    lead_ = {take_time(), now()};
  }
  if (!operations_.try_submit(job.task->command(), handle_.get())) return false;
  if (wants_times) job.end = take_time();
  return true;
}

void Stream::count_as_sent() {
  waiting_.front().number = ++last_sent_;
  sent_.splice(sent_.end(), waiting_, waiting_.begin());
}

// If it fails, so will the next question.
void Stream::mark() {
  if (std::exchange(last_marked_, last_sent_) != last_sent_)
    api().write_word(handle_.get(), progress_.get(), last_sent_, 0);
}

OwnedEvent Stream::take_time() {
  if (spare_events_.empty()) spare_events_.push_back(make_event(gpu_, true));
  OwnedEvent event = std::move(spare_events_.back());
  spare_events_.pop_back();
  check(api().record_event(event.get(), handle_.get()), "take the time");
  return event;
}

bool Stream::advance(const Waiter* waiter) {
  const Current current(gpu_);
  Lock lock(mutex_);
  was_assisted_ |= waiter != nullptr;
  if (std::exchange(is_advancing_, true)) return false;
  // Whoever waits for the last job must not wait for those that other threads add.
  if (waiter && !sent_.empty() && waiter->needs(*sent_.back().task)) sent_.back().is_watched = true;
  const bool has_run = run_hosted(lock, waiter);
  if (!sent_.empty() && (sent_.back().is_watched || reached() == last_marked_)) mark();
  const bool has_retired = retire(lock, Result::success) || retire(lock, ask_when_due());
  send_waiting();
  is_advancing_ = false;
  return has_run || has_retired;
}

Result Stream::ask_when_due() {
  if (sent_.empty()) return Result::success;
  const cl_ulong time = now();
  if (silent_since_ == 0) silent_since_ = time;
  if (time - silent_since_ < between_questions) return Result::success;
  silent_since_ = time;
  const Result state = api().query_stream(handle_.get());
  if (state == Result::success) reached() = last_marked_ = last_sent_;
  return state == Result::not_ready ? Result::success : state;
}

// It need not wait until the jobs before it have ended, unless that would keep somebody from learning of it.
bool Stream::run_hosted(Lock& lock, const Waiter* waiter) {
  if (waiting_.empty() || !waiting_.front().is_hosted) return false;
  Job& job = waiting_.front();
  if (waiter && !waiter->needs(*job.task)) return false;
  if (!sent_.empty() && (job.start || std::ranges::any_of(sent_, &Job::is_watched))) return false;
  lock.unlock();
  job.sent = now();
  try {
    operations_.run_hosted(job.task->command(), handle_.get());
  } catch (...) {
    job.failure = std::current_exception();
  }
  job.ended = now();
  lock.lock();
  count_as_sent();
  if (!job.failure) reached() = last_marked_ = last_sent_;  // it has waited for the stream
  return true;
}

// After a failure of the GPU, that is all jobs.
bool Stream::retire(Lock& lock, Result state) {
  const auto is_under_way = [last = reached().load()](const Job& job) {
    return static_cast<int32_t>(job.number - last) > 0;
  };
  Jobs ended;
  ended.splice(ended.end(), sent_, sent_.begin(),
               state == Result::success ? std::ranges::find_if(sent_, is_under_way) : sent_.end());
  if (ended.empty()) return false;
  silent_since_ = 0;
  send_waiting();
  lock.unlock();
  for (Job& job : ended) finish(job, is_under_way(job) ? state : Result::success);
  lock.lock();
  for (Job& job : ended) keep_events(job);
  return true;
}

void Stream::keep_events(Job& job) try {
  if (job.start) spare_events_.push_back(std::move(job.start));
  if (job.end) spare_events_.push_back(std::move(job.end));
  if (job.lead.start) spare_events_.push_back(std::move(job.lead.start));
} catch (const std::bad_alloc&) {
  report_current_exception("keeping an event");
}

// The GPU tells how long a job took. It started when it was sent, or when the one before it ended.
void Stream::report_times(const Job& job) {
  if (job.is_hosted) return job.task->set_times(job.sent, last_end_ = job.ended);
  const cl_ulong duration = nanoseconds_between(job.start, job.end);
  cl_ulong started = std::max(job.sent, last_end_);
  if (job.lead.start) {
    const cl_ulong behind =
        std::max(job.lead.sent, last_end_) + nanoseconds_between(job.lead.start, job.start);
    started = std::max(started, std::min(behind, now() - duration));
  }
  last_end_ = std::min(now(), started + duration);
  job.task->set_times(started, last_end_);
}

void Stream::finish(Job& job, Result state) {
  --unfinished_;
  try {
    if (job.failure) std::rethrow_exception(job.failure);
    check(state, "run the command");
    job.task->begin();
    if (job.start) report_times(job);
  } catch (...) {
    return job.task->fail(std::current_exception());
  }
  job.task->finish();
}

void Stream::serve() {
  for (int64_t naps = 0;; ++naps) {
    Lock lock(mutex_);
    is_asleep_ = naps >= naps_before_sleep && !is_busy() && added_ == 0;
    const bool sleeps = is_asleep_;
    const bool is_fed = std::exchange(added_, 0) > 1;
    // A thread that waits does this sooner, except that it may leave a hosted job to us.
    const bool is_wanted = !waiting_.empty() && waiting_.front().is_hosted;
    const bool is_attended = std::exchange(was_assisted_, false);
    lock.unlock();
    if (sleeps || is_fed || is_attended) naps = 0;
    while (is_busy() && (is_wanted || !is_attended) && advance(nullptr)) naps = 0;
    alarm_.wait(sleeps   ? 24h
                : is_fed ? nap_while_fed
                         : std::min(shortest_nap * (1 + naps / naps_before_sleep), longest_nap));
  }
}

}  // namespace tandem::cuda
