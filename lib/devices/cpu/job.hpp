// One command, shared among threads. Each has a seat with a range of units; one that runs dry steals half of
// another's. So threads touch only their own cache line until the work is nearly done.
#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <vector>

#include "core/driver.hpp"
#include "devices/cpu/work.hpp"

namespace tandem::cpu {

class Job {
 public:
  Job(Task& task, WorkHandle work, unsigned threads);

  const Task& task() const { return task_; }
  // A guess, which only delays other threads' help by some microseconds.
  bool seems_brief() const { return seems_brief_; }
  // It is the user's own code, which must not run inside one of the user's calls.
  bool needs_worker() const { return needs_worker_; }

  // The pool calls these under its lock.
  unsigned open_seats() const { return open_seats_; }
  unsigned seated() const { return seated_; }
  // A thread mostly gets the same part of each range, and so the memory that it has touched before.
  unsigned take_seat(unsigned thread, unsigned threads);
  void close() { open_seats_ = 0; }
  // True for the last thread to leave.
  bool leave() { return --seated_ == 0; }

  // Returns when no unit is left to start.
  void work(unsigned seat);
  // Destroys the job, then finishes its task.
  static void finish(std::unique_ptr<Job> job);

 private:
  // In grains, so that both ends fit in one atomic word.
  struct alignas(8) Share {
    uint32_t begin;
    uint32_t end;
  };
  // Two cache lines, since processors fetch them in pairs.
  struct alignas(128) Seat {
    std::atomic<Share> share;
    bool taken = false;
  };
  class Cursor;
  enum class Stage { waiting, beginning, running };

  void begin_once();

  Task& task_;
  WorkHandle work_;
  const bool seems_brief_;
  const bool needs_worker_;
  const uint64_t units_;
  const uint64_t grain_;  // in units: one, unless there are billions
  std::vector<Seat> seats_;
  unsigned open_seats_;
  unsigned seated_ = 0;
  std::atomic<Stage> stage_{Stage::waiting};
  std::atomic<uint64_t> nanoseconds_{0};
  std::atomic<bool> failed_{false};
  std::exception_ptr error_;
};

}  // namespace tandem::cpu
