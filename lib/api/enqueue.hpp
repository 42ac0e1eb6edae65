// What the clEnqueue... entry points share.
#pragma once

#include "api/entry.hpp"
#include "core/command.hpp"
#include "core/queue.hpp"

namespace tandem {

// The last three parameters of an entry point, and what Tandem adds to them.
struct Events {
  cl_uint wait_count;
  const cl_event* waits;
  cl_event* done;
  Event* implied = nullptr;  // it counts as part of the wait list
};

std::vector<Event*> wait_list(const Queue& queue, const Events& events);

// A copy or fill of no bytes only keeps its place in the order.
void drop_if_empty(Command& command);

// Checks the wait list, enqueues the command, waits for it if asked to, and hands over its event.
Ref<Event> submit(Queue& queue, cl_command_type type, Command&& command, const Events& events,
                  bool blocking = false);

// Fails if one of the queue's commands has failed on the device and the user cannot have noticed.
void report_unseen_failure(Queue& queue);

// A fill of `size` bytes, with its pattern checked. The caller sets `to`.
Fill linear_fill(const void* pattern, size_t pattern_size, size_t start, size_t size);

inline bool ranges_overlap(const Span& a, const Span& b) {
  return a.host < b.host + b.size && b.host < a.host + a.size;
}

}  // namespace tandem
