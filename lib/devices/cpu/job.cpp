#include "devices/cpu/job.hpp"

#include <sched.h>

#include <algorithm>

#include "core/platform.hpp"

namespace tandem::cpu {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;

// Long enough to hide the cost of taking a batch, and short enough to leave the rest for thieves.
constexpr uint64_t batch_nanoseconds = 25'000;
constexpr uint64_t max_batch_growth = 8;

}  // namespace

class Job::Cursor final : public Batches {
 public:
  Cursor(Job& job, unsigned seat) : job_(job), seat_(seat) {}

  uint64_t nanoseconds() const { return nanoseconds_; }

  std::optional<Batch> next(uint64_t granule) override {
    const uint64_t time = now();
    if (taken_ > 0) {
      const uint64_t spent = time - taken_at_ + 1;
      nanoseconds_ += spent;
      wanted_ = std::clamp(taken_ * batch_nanoseconds / spent, uint64_t{1}, taken_ * max_batch_growth);
    }
    taken_at_ = time;
    taken_ = 0;
    if (job_.failed_.load(relaxed)) return std::nullopt;
    do {
      if (const auto batch = take_own(granule)) return batch;
    } while (steal());
    return std::nullopt;
  }

 private:
  std::optional<Batch> take_own(uint64_t granule) {
    std::atomic<Share>& own = job_.seats_[seat_].share;
    Share share = own.load(relaxed);
    uint32_t count = 0;
    do {
      if (share.begin == share.end) return std::nullopt;
      // Never most of what is left: the next units may cost far more than the last did.
      const uint64_t left = share.end - share.begin;
      count = std::min(round_up(std::min(wanted_, divide_up(left, 2)), granule), left);
    } while (!own.compare_exchange_weak(share, {share.begin + count, share.end}, relaxed));
    taken_ = count;
    const uint64_t first = share.begin * job_.grain_;
    return Batch{first, std::min(count * job_.grain_, job_.units_ - first)};
  }

  bool steal() {
    const size_t seats = job_.seats_.size();
    for (size_t distance = 1; distance < seats; ++distance) {
      std::atomic<Share>& victim = job_.seats_[(seat_ + distance) % seats].share;
      Share share = victim.load(relaxed);
      while (share.begin != share.end) {
        const uint32_t middle = share.begin + (share.end - share.begin) / 2;
        if (!victim.compare_exchange_weak(share, {share.begin, middle}, relaxed)) continue;
        job_.seats_[seat_].share.store({middle, share.end}, relaxed);
        return true;
      }
    }
    return false;
  }

  Job& job_;
  const unsigned seat_;
  uint64_t wanted_ = 1;
  uint64_t taken_ = 0;
  uint64_t taken_at_ = 0;
  uint64_t nanoseconds_ = 0;
};

Job::Job(Task& task, WorkHandle work, unsigned threads)
    : task_(task),
      work_(std::move(work)),
      seems_brief_(work_->seems_brief()),
      needs_worker_(std::holds_alternative<HostCall>(task.command())),
      units_(work_->divide(threads)),
      grain_(divide_up(units_, UINT32_MAX)),
      seats_(work_->runs_alone() ? 1 : std::min<uint64_t>(threads, units_)),
      open_seats_(seats_.size()) {
  const uint64_t grains = divide_up(units_, grain_);
  const auto boundary = [&](size_t seat) { return static_cast<uint32_t>(grains * seat / seats_.size()); };
  for (size_t seat = 0; seat < seats_.size(); ++seat) {
    seats_[seat].share.store({boundary(seat), boundary(seat + 1)}, relaxed);
  }
}

unsigned Job::take_seat(unsigned thread, unsigned threads) {
  unsigned seat = divide_up(uint64_t{thread} * seats_.size(), threads) % seats_.size();
  while (seats_[seat].taken) seat = (seat + 1) % seats_.size();
  seats_[seat].taken = true;
  --open_seats_;
  ++seated_;
  return seat;
}

void Job::begin_once() {
  Stage expected = Stage::waiting;
  if (stage_.compare_exchange_strong(expected, Stage::beginning)) {
    task_.begin();
    stage_ = Stage::running;
  }
  while (stage_ != Stage::running) sched_yield();
}

void Job::work(unsigned seat) {
  begin_once();
  Cursor cursor(*this, seat);
  try {
    work_->run(cursor);
  } catch (...) {
    if (!failed_.exchange(true)) error_ = std::current_exception();
  }
  nanoseconds_.fetch_add(cursor.nanoseconds(), relaxed);
}

void Job::finish(std::unique_ptr<Job> job) {
  Task& task = job->task_;
  const std::exception_ptr error = job->error_;
  if (!error) job->work_->conclude(job->nanoseconds_.load(relaxed));
  job.reset();
  if (error) return task.fail(error);
  task.finish();
}

}  // namespace tandem::cpu
