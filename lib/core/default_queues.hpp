// A context's default queues on its devices.
#pragma once

#include <map>

#include "core/fork.hpp"

namespace tandem {

class Device;

struct DefaultQueues {
  // Launches that were enqueued before a queue's release still know it, so its entry stays.
  struct Entry {
    cl_command_queue handle = nullptr;
    bool is_released = false;
  };

  // The last of the user's references to a queue is also released under it.
  Mutex mutex;
  std::map<const Device*, Entry> entries;
};

}  // namespace tandem
