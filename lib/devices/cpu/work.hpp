// A command cut into units that any threads may run, in any order.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/driver.hpp"

namespace tandem::cpu {

// Up to this, handing a command to other threads would cost about as much as it saves.
inline constexpr uint64_t tiny_steps = 33'000;

struct Batch {
  uint64_t first;
  uint64_t count;
};

// Where a thread gets its next units from.
class Batches {
 public:
  // As far as the units last, its count is a multiple of `granule`.
  virtual std::optional<Batch> next(uint64_t granule) = 0;
  std::optional<Batch> next() { return next(1); }

 protected:
  ~Batches() = default;
};

class Work : public Plan {
 public:
  // Starts a run. A command buffer runs the same work again, though never twice at once.
  // Returns the number of units, which is at least one.
  virtual uint64_t divide(unsigned threads) = 0;
  // A proved bound, in steps of about one instruction. UINT64_MAX if there is none, or if the work might
  // wait.
  virtual uint64_t most_steps() const { return UINT64_MAX; }
  // A guess that it is not worth sharing among threads.
  virtual bool seems_brief() const { return false; }
  // After divide(): whether one thread should run all units.
  virtual bool runs_alone() const { return false; }
  // Runs batches until there are no more. Several threads may be in here at once.
  virtual void run(Batches& batches) = 0;
  // Ends a run that did not fail, with the time of all threads added up. Zero if it was not timed.
  virtual void conclude(uint64_t /*nanoseconds*/) {}
#ifndef TANDEM_SMALL
  // What the pool is to finish in the task's place. A kernel that enqueues others is not done when it
  // returns.
  virtual Task& stand_in(Task& task, Driver& /*driver*/) { return task; }
#endif
};

// A launch keeps its work as its plan. Other commands have theirs made for the occasion.
struct ReleaseWork {
  bool is_plan = false;
  void operator()(Work* work) const {
    if (!is_plan) delete work;
  }
};
using WorkHandle = std::unique_ptr<Work, ReleaseWork>;

// The work refers to the command, and must be released before its task is finished.
WorkHandle work_of(Command& command);

// On the calling thread, however long it takes.
void run_whole(Work& work);

// If the command is proved to be small and the task allows it, carries it out on the calling thread and
// finishes the task.
bool run_if_small(Task& task);

inline uint64_t divide_up(uint64_t size, uint64_t part) { return size / part + (size % part != 0); }
inline uint64_t round_up(uint64_t size, uint64_t multiple) { return divide_up(size, multiple) * multiple; }

}  // namespace tandem::cpu
