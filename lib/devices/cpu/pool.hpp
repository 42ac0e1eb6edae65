// The threads of one device. At most `size` of them work at once, waiting application threads included.
// Workers start when they are first needed, and sleep when there is nothing to do.
#pragma once

#include <semaphore.h>

#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "devices/cpu/job.hpp"
#include "devices/cpu/machine.hpp"

namespace tandem::cpu {

class Pool : public std::enable_shared_from_this<Pool> {
 public:
  // `place` runs on each worker as it starts.
  Pool(unsigned size, std::function<void(unsigned worker)> place);

  // With `join`, the calling thread works on the job too, if a thread may be added.
  void post(std::unique_ptr<Job> job, bool join);
  // The caller takes part at once, or else the job is dropped.
  bool join_if_idle(std::unique_ptr<Job> job);
  void assist(const Waiter& waiter);
  // There are no more jobs: the workers end, and the last takes the pool with it.
  void close();

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Jobs = std::list<Job*>;

  struct Worker {
    Worker() { sem_init(&wake, 0, 0); }
    ~Worker() { sem_destroy(&wake); }
    sem_t wake{};
    bool started = false;
    unsigned turn = 0;  // of those asleep, the lowest is woken first
    std::optional<Affinity> affinity;
  };

  void serve(unsigned index);
  void start_worker(unsigned index);
  void make_way(unsigned index) noexcept;
  void note_caller();
  void fall_asleep(unsigned index);
  void recruit(Lock& lock, unsigned expected);
  void ensure_watcher(Lock& lock, bool is_expected);
  unsigned shortfall(unsigned expected) const;
  void take_part(Lock& lock, Jobs::iterator entry, unsigned seat, bool is_worker);
  void add(Lock& lock, std::unique_ptr<Job> job, bool join);
  void withdraw(Job& job);
  Jobs::iterator find_needed(const Waiter& waiter);
  template <class Condition>
  bool spin(Lock& lock, uint64_t nanoseconds, Condition done);

  const unsigned size_;
  const std::function<void(unsigned)> place_;
  std::vector<Worker> workers_;
  std::atomic<uint32_t> changes_{0};     // counts what a spinning thread would want to look at
  std::atomic<uint32_t> brief_jobs_{0};  // and what it should look at only if nobody else does
  std::atomic<uint64_t> spin_from_{0};   // until then, idle workers sleep at once

  std::mutex mutex_;
  Jobs jobs_;                          // those with open seats, oldest first
  std::vector<unsigned> asleep_;       // or not started; the last is woken first
  std::atomic<size_t> open_seats_{0};  // this and the next are also read without the lock
  std::atomic<unsigned> busy_{0};
  unsigned coming_ = 0;  // workers that are spinning or waking, and so will look for a job
  unsigned alive_ = 0;
  int caller_cpu_ = -1;  // of the application's thread that was here last
  bool closed_ = false;
};

}  // namespace tandem::cpu
