// Brings a command's memory to its device, in a context where some device has memory of its own.
#pragma once

#include <sys/types.h>

#include <deque>
#include <memory>

#include "core/event.hpp"

namespace tandem {

class Migrator : public std::enable_shared_from_this<Migrator> {
 public:
  // True if all is in place. Otherwise the stale bytes are moved on another thread, which then runs the
  // event.
  bool stage(Event& event);

 private:
  void serve();

  Mutex mutex_;
  std::deque<Ref<Event>> waiting_;
  pid_t served_in_ = 0;  // the process in which a thread is serving, if there is one
};

}  // namespace tandem
