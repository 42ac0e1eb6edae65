#include "core/fork.hpp"

#include <pthread.h>

#include <memory>
#include <set>

#include "core/queue.hpp"

namespace tandem {
namespace {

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

// No other code holds two of these locks at once.
void lock_all() {
  queues().mutex.lock();
  for_each_monitor([](Monitor& monitor) { monitor.mutex.lock(); });
}

void unlock_all() {
  for_each_monitor([](Monitor& monitor) { monitor.mutex.unlock(); });
  queues().mutex.unlock();
}

void start_child() {
  for (Queue* queue : queues().all) queue->abandon_commands();
  // A condition variable would wait for the parent's sleepers to wake.
  for_each_monitor([](Monitor& monitor) { std::construct_at(&monitor.changed); });
  unlock_all();
}

}  // namespace

void guard_against_forks(Queue& queue) {
  Queues& known = queues();
  user_event_monitor();  // made now, since a handler must not fail
  [[maybe_unused]] static const int installed = pthread_atfork(lock_all, unlock_all, start_child);
  const std::lock_guard lock(known.mutex);
  known.all.insert(&queue);
}

void stop_guarding(Queue& queue) {
  const std::lock_guard lock(queues().mutex);
  queues().all.erase(&queue);
}

}  // namespace tandem
