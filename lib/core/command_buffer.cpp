#include "core/command_buffer.hpp"

#include "core/contents.hpp"

namespace tandem {

bool Recording::admit(Event& replay) {
  const std::lock_guard lock(queue_->monitor().mutex);
  Replays& replays = *replays_;
  // Those that a fork left behind are never dismissed.
  while (!replays.empty() && replays.front()->done()) replays.erase(replays.begin());
  if (replays.empty() || replays.front() != &replay) replays.push_back(&replay);
  return replays.front() == &replay;
}

Event* Recording::dismiss(Event& replay) {
  const std::lock_guard lock(queue_->monitor().mutex);
  Replays& replays = *replays_;
  if (replays.empty() || replays.front() != &replay) return nullptr;
  replays.erase(replays.begin());
  return replays.empty() ? nullptr : replays.front();
}

void CommandBuffer::require_recording() const {
  require(!finalized_, CL_INVALID_OPERATION, "the command buffer is already finalized");
}

std::shared_ptr<Step> CommandBuffer::make_step(cl_command_type type, Command&& command) const {
  auto step = std::make_shared<Step>(Step{type, std::move(command)});
  if (auto* launch = std::get_if<Launch>(&step->command)) queue_->device().driver().prepare(*launch);
  return step;
}

cl_sync_point_khr CommandBuffer::record(std::shared_ptr<Step> step, Ref<Object> kept) {
  const std::lock_guard lock(queue_->monitor().mutex);
  require_recording();
  incomplete_steps_ += !steps_.emplace_back(std::move(step), std::move(kept)).first;
  return ++last_sync_point_;
}

void CommandBuffer::finalize() {
  const std::lock_guard lock(queue_->monitor().mutex);
  require_recording();
  finalized_ = true;
}

void CommandBuffer::replace(std::span<Change> changes) {
  Ref<Recording> outdated;  // its buffers' destructors must not run under the monitor
  const std::lock_guard lock(queue_->monitor().mutex);
  outdated = std::exchange(recording_, {});
  for (auto& [point, step] : changes) {
    if (step && !steps_[point - 1].first) --incomplete_steps_;
    std::swap(step, steps_[point - 1].first);
  }
}

// Traces and lost bytes are followed step by step.
Ref<Recording> CommandBuffer::recording() {
  const bool as_sequence =
      queue_->device().traits().takes_sequences && !queue_->trace_id() && !queue_->context().has_failed();
  Ref<Recording> outdated;
  const std::lock_guard lock(queue_->monitor().mutex);
  if (recording_ && is_one_sequence_ == as_sequence) return recording_;
  require(finalized_, CL_INVALID_OPERATION, "the command buffer is not finalized");
  require(!lacks_arguments(), CL_INVALID_OPERATION,
          "a recorded kernel still lacks arguments: set them with clUpdateMutableCommandsKHR");
  std::vector<std::shared_ptr<Step>> work;
  for (const auto& [step, kept] : steps_) {
    if (!std::holds_alternative<Sync>(step->command)) work.push_back(step);
  }
#ifndef TANDEM_SMALL
  if (as_sequence && !work.empty())
    work = {make_step(CL_COMMAND_COMMAND_BUFFER_KHR, sequence_of(std::move(work)))};
#endif
  if (work.empty()) work.push_back(make_step(CL_COMMAND_MARKER, Sync{}));
  outdated = std::exchange(recording_, make<Recording>(*queue_, std::move(work), replays_));
  is_one_sequence_ = as_sequence;
  return recording_;
}

}  // namespace tandem
