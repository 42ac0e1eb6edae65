#include "core/command_buffer.hpp"

namespace tandem {

void CommandBuffer::require_recording() const {
  require(!finalized_, CL_INVALID_OPERATION, "the command buffer is already finalized");
}

cl_sync_point_khr CommandBuffer::record(cl_command_type type, Command&& command) {
  auto step = std::make_unique<Step>(Step{type, std::move(command)});
  if (auto* launch = std::get_if<Launch>(&step->command)) queue_->device().driver().prepare(*launch);

  const std::lock_guard lock(queue_->monitor().mutex);
  require_recording();
  if (!std::holds_alternative<Sync>(step->command)) steps_.push_back(std::move(step));
  return ++last_sync_point_;
}

void CommandBuffer::finalize() {
  const std::lock_guard lock(queue_->monitor().mutex);
  require_recording();
  if (steps_.empty()) steps_.push_back(std::make_unique<Step>(Step{CL_COMMAND_MARKER, Sync{}}));
  finalized_ = true;
}

bool CommandBuffer::admit(Event& replay) {
  const std::lock_guard lock(queue_->monitor().mutex);
  // Those that a fork left behind are never dismissed.
  while (!replays_.empty() && replays_.front()->done()) replays_.erase(replays_.begin());
  if (replays_.empty() || replays_.front() != &replay) replays_.push_back(&replay);
  return replays_.front() == &replay;
}

Event* CommandBuffer::dismiss(Event& replay) {
  const std::lock_guard lock(queue_->monitor().mutex);
  if (replays_.empty() || replays_.front() != &replay) return nullptr;
  replays_.erase(replays_.begin());
  return replays_.empty() ? nullptr : replays_.front();
}

}  // namespace tandem
