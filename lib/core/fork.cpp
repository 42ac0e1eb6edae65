#include "core/fork.hpp"

#include <pthread.h>

#include <memory>
#include <set>

#include "core/queue.hpp"

namespace tandem {
namespace {

// Threads share these, and a fork takes them for itself. Readers come first where they may nest, and the fork
// where they could keep it waiting for ever.
const pthread_rwlock_t open_mutex_gate = PTHREAD_RWLOCK_INITIALIZER;
const pthread_rwlock_t open_delay_gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
pthread_rwlock_t mutex_gate = PTHREAD_RWLOCK_INITIALIZER;
pthread_rwlock_t delay_gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

unsigned generation = 0;
thread_local unsigned own_delays = 0;

struct Queues {
  std::mutex mutex;
  std::set<Queue*> all;
};

// Never destroyed: the user's static destructors may still release queues.
Queues& queues() {
  static Queues& instance = *new Queues;
  return instance;
}

template <class Action>
void for_each_monitor(Action action) {
  action(user_event_monitor());
  for (Queue* queue : queues().all) action(queue->monitor());
}

// No other code holds two monitors at once.
void lock_all() {
  if (own_delays == 0) pthread_rwlock_wrlock(&delay_gate);
  pthread_rwlock_wrlock(&mutex_gate);
  queues().mutex.lock();
  for_each_monitor([](Monitor& monitor) { monitor.mutex.lock(); });
}

void unlock_all() {
  for_each_monitor([](Monitor& monitor) { monitor.mutex.unlock(); });
  queues().mutex.unlock();
  pthread_rwlock_unlock(&mutex_gate);
  if (own_delays == 0) pthread_rwlock_unlock(&delay_gate);
}

// The gates and the condition variables would wait for the parent's sleepers to wake.
void start_child() {
  ++generation;
  for_each_monitor([](Monitor& monitor) { std::construct_at(&monitor.changed); });
  unlock_all();
  mutex_gate = open_mutex_gate;
  delay_gate = open_delay_gate;
  if (own_delays > 0) pthread_rwlock_rdlock(&delay_gate);
  Callbacks::start_afresh();
  for (Queue* queue : queues().all) queue->abandon_commands();
}

}  // namespace

void watch_forks() {
  [[maybe_unused]] static const int installed = [] {
    // Made now, since a handler must not fail.
    queues();
    user_event_monitor();
    return pthread_atfork(lock_all, unlock_all, start_child);
  }();
}

void Mutex::lock() {
  watch_forks();
  pthread_rwlock_rdlock(&mutex_gate);
  mutex_.lock();
}

void Mutex::unlock() {
  mutex_.unlock();
  pthread_rwlock_unlock(&mutex_gate);
}

ForkDelay::ForkDelay() {
  watch_forks();
  if (own_delays++ == 0) pthread_rwlock_rdlock(&delay_gate);
}

ForkDelay::~ForkDelay() {
  if (--own_delays == 0) pthread_rwlock_unlock(&delay_gate);
}

unsigned fork_generation() { return generation; }

void guard_against_forks(Queue& queue) {
  watch_forks();
  const std::lock_guard lock(queues().mutex);
  queues().all.insert(&queue);
}

void for_each_queue(const std::function<void(Queue&)>& visit) {
  const std::lock_guard lock(queues().mutex);
  for (Queue* queue : queues().all) {
    const std::lock_guard own(queue->monitor().mutex);
    visit(*queue);
  }
}

void stop_guarding(Queue& queue) {
  const std::lock_guard lock(queues().mutex);
  queues().all.erase(&queue);
}

}  // namespace tandem
