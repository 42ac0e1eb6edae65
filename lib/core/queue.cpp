#include "core/queue.hpp"

#include "core/contents.hpp"
#include "core/fork.hpp"
#include "core/memory.hpp"
#include "core/residency.hpp"

namespace tandem {
namespace {

unsigned next_stream() {
  static std::atomic<unsigned> queues{0};
  return ++queues;
}

#ifndef TANDEM_SMALL
// A stream would run dry for a Sync. So a marker becomes an empty sequence, and a buffer that is mapped again
// and again is read into its host copy and written from there.
void put_in_stream(cl_command_type type, Command& command) {
  auto* sync = std::get_if<Sync>(&command);
  if (!sync) return;
  if (sync->memory.empty()) return static_cast<void>(command.emplace<Sequence>());
  const Span span = sync->memory.front();
  const bool fetches = type == CL_COMMAND_MAP_BUFFER && span.access == Access::read;
  if (!fetches && (type != CL_COMMAND_UNMAP_MEM_OBJECT || span.size == 0)) return;
  Memory& memory = root_of(span);
  if (!memory.is_buffer() || !memory.residency().has_returned()) return;
  if (fetches && !memory.residency().first_gap({}, span.offset, span.size)) return;
  memory.pin_host_copy();
  const Span host = host_span(span.host, span.size, fetches ? Access::overwrite : Access::read);
  command = Copy{fetches ? span : host, fetches ? host : span, {span.size, 1, 1}};
}
#endif

}  // namespace

Queue::Queue(Context& context, Device& device, cl_command_queue_properties properties,
             std::vector<cl_queue_properties> property_list)
    : context_(context),
      device_(device),
      properties_(properties),
      property_list_(std::move(property_list)),
      streams_(in_order() && device.traits().keeps_order),
      stream_(next_stream()) {
  guard_against_forks(*this);
}

Queue::~Queue() { stop_guarding(*this); }

Ref<Event> Queue::enqueue(cl_command_type type, Command&& command, std::span<Event* const> waits,
                          Interest interest) {
#ifndef TANDEM_SMALL
  if (streams() && device_->traits().takes_sequences && !trace_id()) put_in_stream(type, command);
#endif
  Ref<Event> event = make<Event>(*this, type, std::move(command), interest);
  if (auto* launch = std::get_if<Launch>(&event->command())) device_->driver().prepare(*launch);
  return add(std::move(event), waits);
}

Ref<Event> Queue::replay(Recording& recording, std::span<Event* const> waits) {
  return add(make<Event>(*this, recording), waits);
}

Ref<Event> Queue::add(Ref<Event> event, std::span<Event* const> waits) {
  if (trace_id()) trace_dependencies(*event, waits);
  for (Event* other : waits) event->depend_on(*other);
  const bool is_barrier = event->type() == CL_COMMAND_BARRIER;
  const bool waits_for_all = waits.empty() && (is_barrier || event->type() == CL_COMMAND_MARKER);
  append(*event, in_order() || waits_for_all, is_barrier && !in_order());
  event->unblock();
  return event;
}

void Queue::trace_dependencies(const Event& event, std::span<Event* const> waits) {
  uint64_t previous = in_order() ? last_traced_.exchange(event.trace_id()) : 0;
  for (const Event* other : waits) {
    trace_dependency(other->trace_id(), event.trace_id());
    if (other->trace_id() == previous) previous = 0;
  }
  if (previous) trace_dependency(previous, event.trace_id());
}

void Queue::append(Event& event, bool after_all_older, bool is_barrier) {
  const std::lock_guard lock(monitor_.mutex);
  if (barrier_ && !after_all_older) event.depend_on_locked(*barrier_);
  if (is_barrier) barrier_ = &event;

  event.retain();  // until it is done
  event.number_ = ++enqueued_;
  event.after_all_older_ = after_all_older;
  event.older_ = std::exchange(newest_, &event);
  if (!event.older_) return;
  event.older_->newer_ = &event;
  event.awaits_turn_ = after_all_older && !event.older_->lets_pass_;
  if (event.awaits_turn_) ++event.blockers_;
}

Event* Queue::remove(Event& event) {
  if (barrier_ == &event) barrier_ = nullptr;
  (event.newer_ ? event.newer_->older_ : newest_) = event.older_;
  if (event.older_) {
    event.older_->newer_ = event.newer_;
    return nullptr;
  }
  return event.newer_ && std::exchange(event.newer_->awaits_turn_, false) ? event.newer_ : nullptr;
}

Event* Queue::let_pass(Event& event) {
  const std::lock_guard lock(monitor_.mutex);
  if (event.done()) return nullptr;
  event.lets_pass_ = true;
  return event.newer_ && std::exchange(event.newer_->awaits_turn_, false) ? event.newer_ : nullptr;
}

bool Queue::defer(Event& event) {
  if (!streams()) return false;
  const std::lock_guard lock(monitor_.mutex);
  if (!event.older_) return false;
  event.awaits_turn_ = true;
  ++event.blockers_;
  return true;
}

void Queue::add_unfinished_to(std::vector<Ref<Event>>& events) const {
  for (Event* event = newest_; event; event = event->older_) events.emplace_back(event);
}

// The events are never freed, since the parent's threads held them.
void Queue::abandon_commands() {
  if (newest_) note_failure(CL_OUT_OF_RESOURCES);
  for (; newest_; newest_ = newest_->older_) newest_->abandon();
  barrier_ = nullptr;
}

void Queue::finish() {
  std::unique_lock lock(monitor_.mutex);
  Ref<Event> last = newest_;
  const Callbacks::Ticket callbacks = monitor_.callbacks;
  lock.unlock();
  if (!last) return Callbacks::let_end(callbacks);
  if (!last->after_all_older_) last = enqueue(CL_COMMAND_MARKER, Sync{}, {}, Interest::caller);
  last->wait();
}

}  // namespace tandem
