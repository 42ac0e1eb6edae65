// A command cut into units that any threads may run, in any order.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/command.hpp"

namespace tandem::cpu {

struct Batch {
  uint64_t first;
  uint64_t count;
};

// Where a thread gets its next units from.
class Batches {
 public:
  virtual std::optional<Batch> next() = 0;

 protected:
  ~Batches() = default;
};

class Work : public Plan {
 public:
  // Starts a run. A command buffer runs the same work again, though never twice at once.
  // Returns the number of units, which is at least one.
  virtual uint64_t divide(unsigned threads) = 0;
  // The time on one thread. Nothing if it is unknown, or if the work might wait for the application.
  virtual std::optional<uint64_t> expected_nanoseconds() const { return std::nullopt; }
  // Runs batches until there are no more. Several threads may be in here at once.
  virtual void run(Batches& batches) = 0;
  // Ends a run that did not fail, with the time of all threads added up.
  virtual void conclude(uint64_t /*nanoseconds*/) {}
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

// Carries out the whole command on the calling thread.
void run_command(Command& command);

inline uint64_t divide_up(uint64_t size, uint64_t part) { return size / part + (size % part != 0); }
inline uint64_t round_up(uint64_t size, uint64_t multiple) { return divide_up(size, multiple) * multiple; }

}  // namespace tandem::cpu
