#include "devices/cpu/family.hpp"

#include <algorithm>

#include "core/group_limit.hpp"
#include "core/platform.hpp"

namespace tandem::cpu {
namespace {

// Zeros for the local size stay, and leave the choice to the driver.
std::optional<Range> checked_range(const NdRange& given, size_t max_group_size) {
  if (given.dimensions < 1 || given.dimensions > 3) return std::nullopt;
  Range range{.dimensions = given.dimensions};
  if (given.local[0] != 0) range.local = {1, 1, 1};
  uint64_t items = 1;
  size_t group_items = 1;
  for (unsigned d = 0; d < given.dimensions; ++d) {
    range.offset[d] = given.offset[d];
    range.global[d] = given.global[d];
    range.local[d] = given.local[d];
    if (__builtin_mul_overflow(items, range.global[d], &items) ||
        range.offset[d] > SIZE_MAX - range.global[d] || (range.local[d] == 0) != (range.local[0] == 0) ||
        range.local[d] > max_group_size / group_items)
      return std::nullopt;
    group_items *= std::max<size_t>(range.local[d], 1);
  }
  return range;
}

// So that one more needs no memory.
template <class Item>
void make_room(std::vector<Item>& items, size_t more) {
  if (items.capacity() - items.size() < more) items.reserve(2 * items.size() + more);
}

}  // namespace

Command& Relative::command() { return this == family_.root_ ? family_.host_task_.command() : command_; }

void Relative::begin() {
  started_ = now();
  if (this == family_.root_) family_.host_task_.begin();
}

void Relative::fail(const std::exception_ptr& caught) { family_.returned(*this, caught); }

const Event* Relative::event() const { return family_.host_task_.event(); }

Family::Family(Task& host_task, Driver& driver)
    : host_task_(host_task),
      driver_(driver),
      executable_(std::get<Launch>(host_task.command()).executable),
      default_queue_(host_task.default_device_queue()),
      root_(&add()) {}

Relative& Family::found(Task& host_task, Driver& driver) { return *(new Family(host_task, driver))->root_; }

std::optional<size_t> Family::find_kernel(std::string_view name) const {
  const std::span<const KernelInfo> kernels = executable_->kernels();
  const auto found = std::ranges::find(kernels, name, &KernelInfo::name);
  return found == kernels.end() ? std::nullopt : std::optional<size_t>(found - kernels.begin());
}

uint32_t Family::group_size(const char* kernel, const NdRange* range) const {
  const auto index = find_kernel(kernel);
  if (!index) return 0;
  const KernelInfo& info = executable_->kernels()[*index];
  if (!range) return group_limit(info, driver_.traits());
  const auto checked = checked_range(*range, driver_.traits().max_group_size);
  if (!checked || std::ranges::count(checked->global, 0) > 0) return 0;
  const auto [x, y, z] = checked->local[0] ? checked->local : driver_.group_size_for(info, checked->global);
  return x * y * z;
}

int Family::make_launch(const Block& block, const NdRange& given, Command& command,
                        HostMemory& captures) const {
  const DeviceTraits& traits = driver_.traits();
  const auto index = find_kernel(block.kernel);
  if (!index || executable_->kernels()[*index].arguments.size() != 1 + block.local_bytes.size())
    return EnqueueError::failure;
  const auto range = checked_range(given, traits.max_group_size);
  if (!range) return EnqueueError::invalid_range;
  uint64_t local_bytes = executable_->kernels()[*index].local_bytes;
  for (const size_t bytes : block.local_bytes) {
    if (bytes == 0) return EnqueueError::invalid_argument_size;
    local_bytes += std::min<uint64_t>(bytes, traits.local_memory_bytes + 1);
  }
  if (local_bytes > traits.local_memory_bytes) return EnqueueError::out_of_resources;
  if (std::ranges::count(range->global, 0) > 0) return 0;

  const size_t size = std::max<size_t>(block.captures.size(), 1);
  captures = allocate_host_memory(size, std::max(block.alignment, alignof(std::max_align_t)));
  if (!captures) return EnqueueError::out_of_resources;
  std::ranges::copy(block.captures, captures.get());
  Launch& launch = command.emplace<Launch>(Launch{executable_, *index, *range});
  launch.arguments.push_back({host_span(captures.get(), size, Access::read)});
  for (const size_t bytes : block.local_bytes) launch.arguments.push_back({.size = bytes});
  return 0;
}

int Family::enqueue(Relative& parent, uintptr_t queue, const DeviceEvents& events, const Block* block,
                    const NdRange* range) {
  if (queue == 0) return EnqueueError::invalid_queue;
  if ((events.wait_count == 0) != (events.waits == nullptr) || (!block && !events.waits))
    return EnqueueError::invalid_wait_list;
  Command command;
  HostMemory captures;
  if (const int code = block ? make_launch(*block, *range, command, captures) : 0) return code;

  const std::lock_guard lock(mutex_);
  if (relatives_.size() >= max_relatives) return EnqueueError::queue_full;
  const std::span waits(events.waits, events.wait_count);
  for (const EventId id : waits) {
    Relative* other = find(id);
    if (!other) return EnqueueError::invalid_wait_list;
    make_room(other->dependents_, std::ranges::count(waits, id));
  }
  make_room(parent.children_, 1);
  Relative& child = add();
  child.command_ = std::move(command);
  child.captures_ = std::move(captures);
  child.parent_ = &parent;
  child.blockers_ = 1;
  parent.children_.push_back(&child);
  ++parent.unfinished_;
  for (const EventId id : waits) {
    Relative& other = *find(id);
    child.has_failed_ |= other.completed_ && other.has_failed_;
    if (other.completed_) continue;
    other.dependents_.push_back(&child);
    ++child.blockers_;
  }
  if (!events.done) return 0;
  child.references_ = 1;
  *events.done = child.id_;
  return 0;
}

EventId Family::create_user_event() {
  const std::lock_guard lock(mutex_);
  if (relatives_.size() >= max_relatives) return 0;
  Relative& event = add();
  event.is_user_event_ = true;
  event.references_ = 1;
  return event.id_;
}

bool Family::add_references(EventId id, int count) {
  const std::lock_guard lock(mutex_);
  Relative* event = find(id);
  if (!event) return false;
  event->references_ += count;
  forget_if_unused(*event);
  return true;
}

// What this makes ready starts when some kernel returns, at the latest the caller's own.
bool Family::set_user_status(EventId id, int status) {
  const std::lock_guard lock(mutex_);
  Relative* event = find(id);
  if (!event || !event->is_user_event_ || event->completed_ || status > CL_COMPLETE) return false;
  event->has_failed_ = status < 0;
  event->started_ = now();
  end(*event);
  return true;
}

bool Family::capture_times(EventId id, uint64_t* times) {
  const std::lock_guard lock(mutex_);
  Relative* event = find(id);
  if (!event || !times) return false;
  event->wanted_times_.push_back(times);
  if (event->completed_) complete(*event);
  return true;
}

Relative& Family::add() {
  do {
    ++last_id_;
  } while (last_id_ == 0 || relatives_.contains(last_id_));
  return relatives_.try_emplace(last_id_, *this, last_id_).first->second;
}

Relative* Family::find(EventId id) {
  const auto found = relatives_.find(id);
  return found == relatives_.end() || found->second.references_ == 0 ? nullptr : &found->second;
}

void Family::unblock(Relative& relative) {
  if (--relative.blockers_ > 0) return;
  (first_ready_ ? last_ready_->next_ready_ : first_ready_) = &relative;
  last_ready_ = &relative;
}

void Family::end(Relative& relative) {
  relative.ended_ = now();
  relative.command_.emplace<Sync>();
  relative.captures_.reset();
  for (Relative* child : std::exchange(relative.children_, {})) {
    child->has_failed_ |= relative.has_failed_;
    unblock(*child);
  }
  for (Relative* each = &relative; each && --each->unfinished_ == 0;) {
    Relative* parent = each->parent_;
    if (parent) parent->has_failed_ |= each->has_failed_;
    each->completed_ = now();
    complete(*each);
    each = parent;
  }
}

void Family::complete(Relative& relative) {
  for (uint64_t* times : std::exchange(relative.wanted_times_, {})) {
    times[0] = std::max<uint64_t>(relative.ended_ - relative.started_, 1);
    times[1] = std::max<uint64_t>(relative.completed_ - relative.started_, 1);
  }
  for (Relative* dependent : std::exchange(relative.dependents_, {})) {
    dependent->has_failed_ |= relative.has_failed_;
    unblock(*dependent);
  }
  forget_if_unused(relative);
}

void Family::forget_if_unused(const Relative& relative) {
  const bool is_over = relative.completed_ || (relative.is_user_event_ && relative.dependents_.empty());
  if (is_over && relative.references_ == 0 && &relative != root_) relatives_.erase(EventId{relative.id_});
}

void Family::start(Relative& relative) {
  try {
    driver_.prepare(std::get<Launch>(relative.command_));
    driver_.start(relative);
  } catch (...) {
    relative.fail(std::current_exception());
  }
}

// A small launch returns inside Driver::start, so one thread at a time starts them in a loop.
void Family::returned(Relative& relative, const std::exception_ptr& error) {
  std::unique_lock lock(mutex_);
  if (!error_) error_ = error;
  relative.has_failed_ |= error != nullptr;
  end(relative);
  --running_;
  if (std::exchange(is_starting_, true)) return;
  while (first_ready_) {
    Relative& next = *std::exchange(first_ready_, first_ready_->next_ready_);
    if (next.has_failed_ || std::holds_alternative<Sync>(next.command_)) {
      next.started_ = now();
      end(next);
      continue;
    }
    ++running_;
    lock.unlock();
    start(next);
    lock.lock();
  }
  is_starting_ = false;
  if (running_ > 0) return;

  Task& task = host_task_;
  std::exception_ptr outcome = error_;
  const char* problem =
      !root_->completed_
          ? "a command that a kernel enqueued waits for an event that nothing is left to complete"
      : root_->has_failed_
          ? "a command that a kernel enqueued waited for a user event that was set to an error"
          : nullptr;
  lock.unlock();
  delete this;
  try {
    if (!outcome && problem) fail(CL_OUT_OF_RESOURCES, problem);
  } catch (...) {
    outcome = std::current_exception();
  }
  outcome ? task.fail(outcome) : task.finish();
}

}  // namespace tandem::cpu
