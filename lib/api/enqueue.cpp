#include "api/enqueue.hpp"

#include <bit>
#include <cstring>

namespace tandem {

std::vector<Event*> wait_list(const Queue& queue, const Events& events) {
  require((events.wait_count == 0) == (events.waits == nullptr), CL_INVALID_EVENT_WAIT_LIST,
          "the wait list and its length disagree");
  std::vector<Event*> waits;
  for (cl_event handle : std::span(events.waits, events.wait_count)) {
    auto& event = checked<Event>(handle, CL_INVALID_EVENT_WAIT_LIST);
    require(&event.context() == &queue.context(), CL_INVALID_CONTEXT,
            "an event in the wait list belongs to another context");
    waits.push_back(&event);
  }
  if (events.implied) waits.push_back(events.implied);
  return waits;
}

void drop_if_empty(Command& command) {
  const auto* copy = std::get_if<Copy>(&command);
  const auto* fill = std::get_if<Fill>(&command);
  if ((copy && copy->to.size == 0) || (fill && fill->to.size == 0)) command.emplace<Sync>();
}

Ref<Event> submit(Queue& queue, cl_command_type type, Command&& command, const Events& events,
                  bool blocking) {
  drop_if_empty(command);
  const Interest interest = blocking ? Interest::caller : events.done ? Interest::someone : Interest::nobody;
  Ref<Event> event = queue.enqueue(type, std::move(command), wait_list(queue, events), interest);
  if (blocking) {
    if (const cl_int status = event->wait(); status < 0) {
      queue.take_failure();
      fail(status, "the command, or one that it waited for, failed");
    }
    report_unseen_failure(queue);
  }
  if (events.done) *events.done = hand_over(event);
  return event;
}

void report_unseen_failure(Queue& queue) {
  require(queue.take_failure() == CL_SUCCESS, CL_OUT_OF_RESOURCES, "an earlier command of this queue failed");
}

Fill linear_fill(const void* pattern, size_t pattern_size, size_t start, size_t size) {
  require(pattern != nullptr, CL_INVALID_VALUE, "pattern is null");
  require(std::has_single_bit(pattern_size) && pattern_size <= Fill::max_pattern_size, CL_INVALID_VALUE,
          "pattern_size is not a power of two up to 128");
  require(start % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE,
          "the start and the size must be multiples of pattern_size");
  Fill fill{.extent = {size, 1, 1}, .pattern_size = pattern_size};
  std::memcpy(fill.pattern.data(), pattern, pattern_size);
  return fill;
}

}  // namespace tandem
