// Device-side enqueue. A family is a launch from the host and all that descends from it. A command starts
// after its parent's kernel has returned, which satisfies each of the enqueue flags, and is complete when its
// children are.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>

#include "core/driver.hpp"
#include "core/host_memory.hpp"

namespace tandem::cpu {

using EventId = uintptr_t;  // zero is CLK_NULL_EVENT

// OpenCL C's ndrange_t.
struct NdRange {
  uint32_t dimensions;
  Size3 offset;
  Size3 global;
  Size3 local;
};

// OpenCL C's CLK_ codes.
struct EnqueueError {
  static constexpr int out_of_resources = -5;
  static constexpr int invalid_argument_size = -51;
  static constexpr int invalid_wait_list = -57;
  static constexpr int failure = -101;
  static constexpr int invalid_queue = -102;
  static constexpr int invalid_range = -160;
  static constexpr int queue_full = -161;
};

struct Block {
  const char* kernel;
  std::span<const std::byte> captures;
  size_t alignment;
  std::span<const size_t> local_bytes;
};

struct DeviceEvents {
  uint32_t wait_count;
  const EventId* waits;
  EventId* done;
};

class Family;

// A launch, a marker or a user event.
class Relative final : public Task {
 public:
  Relative(Family& family, EventId id) : family_(family), id_(id) {}

  Family& family() const { return family_; }

  Command& command() override;
  void begin() override;
  void finish() override { fail(std::exception_ptr()); }
  void fail(const Error& error) override { fail(std::make_exception_ptr(error)); }
  void fail(const std::exception_ptr& caught) override;
  void publish(cl_event_info, cl_ulong) override {}
  bool blocks_caller() const override { return false; }
  // So that a thread which waits for the host's launch helps with all of them.
  const Event* event() const override;

 private:
  friend class Family;

  Family& family_;
  const EventId id_;
  Command command_;
  HostMemory captures_;
  uint64_t started_ = 0;
  uint64_t ended_ = 0;

  // Under the family's lock.
  Relative* parent_ = nullptr;
  std::vector<Relative*> dependents_;  // that wait for it to be complete
  std::vector<Relative*> children_;    // that wait for it to return
  Relative* next_ready_ = nullptr;
  size_t blockers_ = 0;
  size_t unfinished_ = 1;  // itself and its children
  size_t references_ = 0;  // that kernels hold
  bool is_user_event_ = false;
  bool has_failed_ = false;
  uint64_t completed_ = 0;
  std::vector<uint64_t*> wanted_times_;
};

class Family {
 public:
  // Events and unfinished commands, together.
  static constexpr size_t max_relatives = 1 << 22;

  // Returns what stands for the host's task. The family finishes that, and deletes itself, when all is over.
  static Relative& found(Task& host_task, Driver& driver);

  // For kernels. A null block makes a marker. Returns zero or an EnqueueError.
  int enqueue(Relative& parent, uintptr_t queue, const DeviceEvents& events, const Block* block,
              const NdRange* range);
  uintptr_t default_queue() const { return default_queue_; }
  // That of a launch with the range, or without one the largest.
  uint32_t group_size(const char* kernel, const NdRange* range) const;
  EventId create_user_event();
  // These return false for an event that does not exist.
  bool add_references(EventId id, int count);
  bool set_user_status(EventId id, int status);
  bool capture_times(EventId id, uint64_t* times);

 private:
  friend class Relative;

  Family(Task& host_task, Driver& driver);

  std::optional<size_t> find_kernel(std::string_view name) const;
  int make_launch(const Block& block, const NdRange& range, Command& command, HostMemory& captures) const;

  // Under the lock.
  Relative& add();
  Relative* find(EventId id);
  void unblock(Relative& relative);
  void end(Relative& relative);
  void complete(Relative& relative);
  void forget_if_unused(const Relative& relative);

  void returned(Relative& relative, const std::exception_ptr& error);
  void start(Relative& relative);

  Task& host_task_;
  Driver& driver_;
  const std::shared_ptr<Executable> executable_;
  const uintptr_t default_queue_;

  std::mutex mutex_;
  std::unordered_map<EventId, Relative> relatives_;
  EventId last_id_ = 0;
  Relative* root_;
  Relative* first_ready_ = nullptr;
  Relative* last_ready_ = nullptr;
  size_t running_ = 1;
  bool is_starting_ = false;  // some thread goes through the ready ones
  std::exception_ptr error_;
};

}  // namespace tandem::cpu
