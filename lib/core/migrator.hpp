// Brings a command's memory to its device, in a context where some device has memory of its own.
#pragma once

#include <sys/types.h>

#include <deque>
#include <memory>
#include <set>

#include "core/event.hpp"

namespace tandem {

class Memory;

class Migrator : public std::enable_shared_from_this<Migrator> {
 public:
  // `evicts` holds for some device of the context.
  explicit Migrator(bool evicts) : evicts_(is_full_build && evicts) {}

  // True if all is in place. Otherwise the stale bytes are moved on another thread, which then runs the
  // event.
  bool stage(Event& event);
  // Whether all is in place, and in the device's own memory. Moves nothing.
  bool finds_all_on_device(Event& event);

  // The memory objects that have bytes of their own come and go.
  void add_evictable(Memory& memory);
  void remove_evictable(Memory& memory);

 private:
  enum class Outcome : uint8_t { must_move, partly_on_host, on_device };

  Outcome place(Event& event, bool may_move);
  Outcome place_spans(Event& event, bool may_move);
  // False if the device holds nothing that is idle.
  bool evict_from(Device& device, const Event& cause);
  Ref<Memory> least_recently_used(Device& device);
  void serve();

  const bool evicts_;
  std::atomic<size_t> clock_{0};
  std::atomic<size_t> arrivals_{0};  // in `waiting_`
  Mutex mutex_;
  std::deque<Ref<Event>> waiting_;
#ifndef TANDEM_SMALL
  std::set<Memory*> evictable_;
#endif
  pid_t served_in_ = 0;  // the process in which a thread is serving, if there is one
};

}  // namespace tandem
