// Tasks that the GPU runs in order. The thread that starts a task sends it. Whichever thread is free finds
// out when it has ended: one that sends or waits for a command, or else the stream's own.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <vector>

#include "core/driver.hpp"
#include "devices/cuda/operations.hpp"

namespace tandem::cuda {

// Lives as long as the process.
class Stream {
 public:
  Stream(Gpu& gpu, Operations& operations);

  void add(Task& task);

  bool is_busy() const { return unfinished_.load(std::memory_order_relaxed) > 0; }
  // Does what can be done now, and says whether that was anything. A command that needs a thread for as long
  // as it runs is left to the stream's own unless `waiter` needs it.
  bool advance(const Waiter* waiter);

 private:
  // The start of jobs that want no times. It tells how long they kept the next one waiting.
  struct Lead {
    OwnedEvent start{};
    cl_ulong sent = 0;
  };
  struct Job {
    Task* task;
    bool is_watched;
    bool is_hosted = false;
    uint32_t number = 0;
    OwnedEvent start{};  // only for a task that wants times
    OwnedEvent end{};
    Lead lead{};
    cl_ulong sent = 0;
    cl_ulong ended = 0;  // of a hosted job
    std::exception_ptr failure{};
  };
  using Jobs = std::list<Job>;  // so that passing one on needs no memory

  // A sender holds it most of the time, and would have to wake a sleeper after each job. So others spin.
  class Mutex {
   public:
    void lock();
    void unlock() { mutex_.unlock(); }

   private:
    std::mutex mutex_;
  };
  using Lock = std::unique_lock<Mutex>;

  class Alarm {
   public:
    void ring();
    void wait(std::chrono::microseconds longest);

   private:
    std::mutex mutex_;
    std::condition_variable rung_;
    bool has_rung_ = false;
  };

  // The number of a job that has ended, with all before it.
  std::atomic_ref<uint32_t> reached() const;

  // Under the lock.
  bool can_send() const;
  void send_waiting();
  bool send(Job& job);
  void count_as_sent();
  // Has the GPU write the last job's number when it gets there. That costs as much as a launch, so most jobs
  // have no mark, and end with a later one.
  void mark();
  OwnedEvent take_time();
  Result ask_when_due();
  bool run_hosted(Lock& lock, const Waiter* waiter);
  bool retire(Lock& lock, Result state);
  void keep_events(Job& job);

  void report_times(const Job& job);
  void finish(Job& job, Result state);
  [[noreturn]] void serve();

  Gpu& gpu_;
  Operations& operations_;
  OwnedStream handle_;
  HostBlock progress_;
  std::atomic<size_t> unfinished_{0};
  Alarm alarm_;  // of the stream's thread

  Mutex mutex_;
  Jobs sent_;     // the oldest first
  Jobs waiting_;  // behind them
  uint32_t last_sent_ = 0;
  uint32_t last_marked_ = 0;
  cl_ulong silent_since_ = 0;
  Lead lead_;
  std::vector<OwnedEvent> spare_events_;
  size_t added_ = 0;  // since the thread last looked
  bool is_advancing_ = false;
  bool was_assisted_ = false;
  bool has_thread_ = false;
  bool is_asleep_ = false;
  cl_ulong last_end_ = 0;  // belongs to the thread that advances
};

}  // namespace tandem::cuda
