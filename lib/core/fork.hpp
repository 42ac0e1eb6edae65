// A forked child has none of its parent's other threads. So a fork waits until they hold no lock that the
// child needs, and the commands that were unfinished count as failed in the child.
// The guard of a local static is such a lock. What the first launch or callback needs is therefore made as
// the library loads, or by std::call_once, which starts again in a child.
#pragma once

#include <functional>
#include <mutex>

#include "core/opencl.hpp"

namespace tandem {

class Queue;

// Installs the handlers, once.
void watch_forks();

// No fork happens while it is held, which must be briefly. Take none under a queue's monitor.
class TANDEM_EXPORT Mutex {
 public:
  void lock();
  void unlock();

 private:
  std::mutex mutex_;
};

// No other thread forks while one lives. It covers the compiler, whose locks we cannot reach. A thread that
// has one may make another, and may itself fork to run a program, as a driver's back end might.
class TANDEM_EXPORT ForkDelay {
 public:
  ForkDelay();
  ~ForkDelay();
  ForkDelay(const ForkDelay&) = delete;
  ForkDelay& operator=(const ForkDelay&) = delete;
};

// Higher in a child than in its parent.
TANDEM_EXPORT unsigned fork_generation();

void guard_against_forks(Queue& queue);
void stop_guarding(Queue& queue);
// Under each one's monitor. A queue without unfinished commands may be in its destructor.
void for_each_queue(const std::function<void(Queue&)>& visit);

}  // namespace tandem
