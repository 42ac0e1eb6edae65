// What the clEnqueue... entry points share.
#pragma once

#include "api/entry.hpp"
#include "core/command.hpp"
#include "core/queue.hpp"

namespace tandem {

// The last three parameters of an entry point.
struct Events {
  cl_uint wait_count;
  const cl_event* waits;
  cl_event* done;
};

// Checks the wait list, enqueues the command, waits for it if asked to, and hands over its event.
void submit(Queue& queue, cl_command_type type, Command&& command, const Events& events,
            bool blocking = false);

}  // namespace tandem
