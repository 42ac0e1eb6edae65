#include "core/migrator.hpp"

#include <unistd.h>

#include <algorithm>
#include <thread>

#include "core/contents.hpp"
#include "core/log.hpp"
#include "core/memory.hpp"
#include "core/platform.hpp"
#include "core/queue.hpp"
#include "core/residency.hpp"
#include "core/thread.hpp"
#include "core/transfer.hpp"

namespace tandem {
namespace {

using Holder = Residency::Holder;

// New storage is zeroed.
Command command_for(Memory& memory, const Residency::Gap& gap, const Holder& target) {
  Copy copy{memory.span(gap.offset, gap.size, Access::read),
            memory.span(gap.offset, gap.size, Access::overwrite),
            {gap.size, 1, 1}};
  copy.from.storage = gap.source.storage;
  copy.to.storage = target.storage;
  if (gap.is_zeros) return Fill{std::move(copy.to), copy.extent};
  return copy;
}

// Bytes go from one device to another in two steps, through the host's copy.
void close_gap(Memory& memory, const Residency::Gap& gap, Holder target, const Event& event) {
  if (gap.source.device) target = {};
  Device& device = gap.source.device ? *gap.source.device : *target.device;
  log(Topic::memory, "moving %zu bytes %s %s", gap.size, target.device ? "to" : "from",
      device.traits().name.c_str());
  Transfer transfer(command_for(memory, gap, target));
  const cl_ulong start = now();
  transfer.run_on(device.driver());
  if (event.trace_id()) {
    trace({device,
           0,
           event.trace_id(),
           CL_COMMAND_MIGRATE_MEM_OBJECTS,
           transfer.command(),
           {start, start, start, now()},
           CL_COMPLETE});
  }
  memory.residency().record(Residency::Change::copied, target.storage, gap.offset, gap.size);
}

// Null where the host's copy serves.
Device* wanted_device(const Span& span, Event& event) {
  Device& device = event.queue()->device().root();
  const auto* sync = std::get_if<Sync>(&event.command());
  if (!device.traits().has_own_memory || (sync && sync->on_host) || root_of(span).stays_on_host())
    return nullptr;

  // Only the host's copy shows which lost bytes are written again.
  Residency& residency = root_of(span).residency();
  if (residency.has_losses() && span.access != Access::overwrite) return nullptr;

  // The source of a copy is not worth a trip to the device and back.
  const auto* copy = std::get_if<Copy>(&event.command());
  if (!copy || &span != &copy->from) return &device;
  const Holder own = residency.holder(device, false);
  return residency.first_gap(own, span.offset, span.size) ? nullptr : own.device;
}

}  // namespace

Migrator::Outcome Migrator::place(Event& event, bool may_move) {
  if (!is_full_build || !evicts_) return place_spans(event, may_move);
  const bool all_stay = event.hold_memory(clock_.fetch_add(1, std::memory_order_relaxed));
  const Outcome outcome = all_stay ? place_spans(event, may_move) : Outcome::must_move;
  if (outcome == Outcome::must_move) event.release_memory();
  return outcome;
}

Migrator::Outcome Migrator::place_spans(Event& event, bool may_move) {
  const bool is_copy = std::holds_alternative<Copy>(event.command());
  // Arguments that share a buffer must share its place, even if room turns up between the two.
  std::vector<const Memory*> left_on_host;
  for (Span* span : owned_spans(event.command())) {
    Memory& memory = root_of(*span);
    const bool stays = !is_copy && std::ranges::find(left_on_host, &memory) != left_on_host.end();
    Device* device = stays ? nullptr : wanted_device(*span, event);
    Holder holder = device ? memory.residency().holder(*device, true) : Holder{};
#ifndef TANDEM_SMALL
    while (device && !holder.storage && device->traits().evicts) {
      if (!may_move) return Outcome::must_move;
      if (!evict_from(*device, event)) break;
      holder = memory.residency().holder(*device, true);
    }
#endif
    if (!holder.storage) left_on_host.push_back(&memory);
    span->storage = holder.storage;
    if (span->access == Access::overwrite) continue;
    while (const auto gap = memory.residency().first_gap(holder, span->offset, span->size)) {
      if (!may_move) return Outcome::must_move;
      close_gap(memory, *gap, holder, event);
    }
  }
  return left_on_host.empty() ? Outcome::on_device : Outcome::partly_on_host;
}

#ifndef TANDEM_SMALL
void Migrator::add_evictable(Memory& memory) {
  const std::lock_guard lock(mutex_);
  if (evicts_) evictable_.insert(&memory);
}

void Migrator::remove_evictable(Memory& memory) {
  const std::lock_guard lock(mutex_);
  evictable_.erase(&memory);
}

Ref<Memory> Migrator::least_recently_used(Device& device) {
  const std::lock_guard lock(mutex_);
  std::multimap<size_t, Memory*> idle;
  for (Memory* memory : evictable_) {
    Residency& residency = memory->residency();
    if (residency.is_idle() && residency.holder(device, false).storage)
      idle.emplace(residency.last_use(), memory);
  }
  for (const auto& [stamp, memory] : idle) {
    if (!memory->try_retain()) continue;
    Ref<Memory> kept = memory;
    memory->release();
    return kept;
  }
  return {};
}

// A command that wants the buffer meanwhile comes to this thread, and so waits.
bool Migrator::evict_from(Device& device, const Event& cause) {
  const Ref<Memory> victim = least_recently_used(device);
  if (!victim) return false;
  Residency& residency = victim->residency();
  if (!residency.seize()) return true;
  const std::unique_ptr<Residency, decltype([](Residency* each) { each->end_seizure(); })> seizure(
      &residency);
  log(Topic::memory, "evicting %zu bytes from %s", victim->size(), device.traits().name.c_str());
  while (const auto gap = residency.first_gap({}, 0, victim->size())) close_gap(*victim, *gap, {}, cause);
  residency.drop(device);
  return true;
}
#endif

bool Migrator::finds_all_on_device(Event& event) { return place(event, false) == Outcome::on_device; }

bool Migrator::stage(Event& event) {
  if (place(event, false) != Outcome::must_move) return true;
  const std::lock_guard lock(mutex_);
  if (served_in_ != getpid()) {
    waiting_.clear();  // what a fork left behind
    start_thread("tandem-migrate", [self = shared_from_this()] { self->serve(); });
    served_in_ = getpid();
  }
  waiting_.emplace_back(event);
  if (is_full_build) ++arrivals_;
  return false;
}

void Migrator::serve() {
  while (true) {
    std::unique_lock lock(mutex_);
    // Starting a thread takes several times as long as a small move on an accelerator.
    constexpr cl_ulong patience = 200'000;  // in nanoseconds
    if (is_full_build && evicts_ && waiting_.empty()) {
      const size_t seen = arrivals_;
      lock.unlock();
      for (const cl_ulong start = now(); arrivals_ == seen && now() - start < patience;)
        std::this_thread::yield();
      lock.lock();
    }
    if (waiting_.empty()) {
      served_in_ = 0;
      return;
    }
    const Ref<Event> event = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    try {
      place(*event, true);
      event->run();
    } catch (...) {
      event->fail(std::current_exception());
    }
  }
}

}  // namespace tandem
