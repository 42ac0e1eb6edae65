// Events, their callbacks and their times.
#include "api/entry.hpp"
#include "api/info.hpp"
#include "core/queue.hpp"

namespace tandem {
namespace {

// A failure that the user is told of here need not fail the queue's next blocking call too.
cl_int show_status(const Event& event) {
  const cl_int status = event.status();
  if (status < 0 && event.queue()) event.queue()->take_failure();
  return status;
}

Info describe(const Event& event, cl_event_info name) {
  switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
      return Info::of<cl_command_queue>(event.queue() ? event.queue()->handle() : nullptr);
    case CL_EVENT_CONTEXT: return Info::of<cl_context>(event.context().handle());
    case CL_EVENT_COMMAND_TYPE: return Info::of<cl_command_type>(event.type());
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return Info::of<cl_int>(show_status(event));
    case CL_EVENT_REFERENCE_COUNT: return Info::of<cl_uint>(event.user_references());
    default:
      if (const auto value = event.published(name)) return Info::of<cl_ulong>(*value);
      fail(CL_INVALID_VALUE, "the event has no answer to this query", name);
  }
}

cl_ulong time_of(const Event& event, cl_profiling_info name) {
  require(event.queue() && (event.queue()->properties() & CL_QUEUE_PROFILING_ENABLE),
          CL_PROFILING_INFO_NOT_AVAILABLE, "the event is not from a queue with CL_QUEUE_PROFILING_ENABLE");
  require(event.status() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE, "the command is not complete");
  switch (name) {
    case CL_PROFILING_COMMAND_QUEUED: return event.times().queued;
    case CL_PROFILING_COMMAND_SUBMIT: return event.times().submitted;
    case CL_PROFILING_COMMAND_START: return event.times().started;
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE: return event.times().ended;
    default: fail(CL_INVALID_VALUE, "unknown profiling query", name);
  }
}

}  // namespace
}  // namespace tandem

using namespace tandem;

cl_event clCreateUserEvent(cl_context context, cl_int* error) {
  return guarded(error, [&] { return hand_over(make<Event>(checked<Context>(context))); });
}

cl_int clSetUserEventStatus(cl_event handle, cl_int status) {
  return guarded([&] {
    auto& event = checked<Event>(handle);
    require(event.type() == CL_COMMAND_USER, CL_INVALID_EVENT, "it is not a user event");
    require(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status is neither CL_COMPLETE nor negative");
    require(event.set_user_status(status), CL_INVALID_OPERATION, "its status was already set");
  });
}

cl_int clRetainEvent(cl_event event) { return retain_handle<Event>(event); }
cl_int clReleaseEvent(cl_event event) { return release_handle<Event>(event); }

cl_int clWaitForEvents(cl_uint count, const cl_event* handles) {
  return guarded([&] {
    require(handles && count > 0, CL_INVALID_VALUE, "the list of events is empty");
    const Context& context = checked<Event>(handles[0]).context();
    // Held, since a callback may release them while we wait.
    std::vector<Ref<Event>> events;
    events.reserve(count);
    for (cl_event handle : std::span(handles, count)) events.emplace_back(checked<Event>(handle, context));
    bool failed = false;
    for (const Ref<Event>& event : events) {
      event->wait();
      failed |= show_status(*event) < 0;
    }
    require(!failed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "one of the commands failed");
  });
}

cl_int clSetEventCallback(cl_event handle, cl_int status, void(CL_CALLBACK* notify)(cl_event, cl_int, void*),
                          void* user_data) {
  return guarded([&] {
    const Ref<Event> event = checked<Event>(handle);
    require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
    require(status == CL_SUBMITTED || status == CL_RUNNING || status == CL_COMPLETE, CL_INVALID_VALUE,
            "the status is not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE");
    event->add_callback(status, notify, user_data);
  });
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describe(checked<Event>(event), name).deliver(capacity, value, size); });
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t capacity, void* value,
                               size_t* size) {
  return guarded(
      [&] { Info::of<cl_ulong>(time_of(checked<Event>(event), name)).deliver(capacity, value, size); });
}
