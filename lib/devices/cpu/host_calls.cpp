#include "devices/cpu/host_calls.hpp"

#include <csetjmp>
#include <cstdio>

#include "devices/cpu/family.hpp"

namespace tandem::cpu {
namespace {

// The kernel that this thread is in.
struct Caller {
  Relative* relative;  // null for constructors
  bool explains_failures;
  std::jmp_buf way_out;
};

thread_local Caller* caller = nullptr;
thread_local std::array<char, 1024> failed_assertion;

// Kernels' frames cannot pass on an exception.
template <class Result, class Body>
Result in_family(Result failure, Body body) noexcept {
  try {
    return caller->relative ? body(caller->relative->family()) : failure;
  } catch (const std::bad_alloc&) {
    return failure;
  }
}

template <class Body>
int enqueuing(Body body) {
  const int code = in_family<int>(EnqueueError::out_of_resources, body);
  return code == 0 || caller->explains_failures ? code : EnqueueError::failure;
}

int enqueue_block(uintptr_t queue, const NdRange* range, uint32_t wait_count, const EventId* waits,
                  EventId* done, const char* kernel, const std::byte* captures, uint32_t size,
                  uint32_t alignment, uint32_t local_count, const size_t* local_bytes) {
  return enqueuing([&](Family& family) {
    const Block block{kernel, {captures, size}, alignment, {local_bytes, local_count}};
    return family.enqueue(*caller->relative, queue, {wait_count, waits, done}, &block, range);
  });
}

int enqueue_marker(uintptr_t queue, uint32_t wait_count, const EventId* waits, EventId* done) {
  return enqueuing([&](Family& family) {
    return family.enqueue(*caller->relative, queue, {wait_count, waits, done}, nullptr, nullptr);
  });
}

uint32_t block_group_size(const char* kernel, const NdRange* range) {
  return in_family(uint32_t{0}, [&](const Family& family) { return family.group_size(kernel, range); });
}

uintptr_t default_queue() {
  return in_family(uintptr_t{0}, [](const Family& family) { return family.default_queue(); });
}

EventId create_event() {
  return in_family(EventId{0}, [](Family& family) { return family.create_user_event(); });
}

// Returns whether the event exists.
int count_event(EventId event, int references) {
  return in_family(false, [&](Family& family) { return family.add_references(event, references); });
}

void set_event(EventId event, int status) {
  in_family(false, [&](Family& family) { return family.set_user_status(event, status); });
}

void time_event(EventId event, uint64_t* times) {
  in_family(false, [&](Family& family) { return family.capture_times(event, times); });
}

// The message is printed at once, as C's assert does it, since other work-items may wait for this one for
// ever.
[[noreturn]] void fail_assertion(const char* condition, const char* file, int line, const char* function,
                                 size_t x, size_t y, size_t z) {
  const auto text = [](const char* given) { return given ? given : "?"; };
  std::snprintf(failed_assertion.data(), failed_assertion.size(),
                "%.300s:%d: %.300s: work-item (%zu, %zu, %zu): Assertion `%.300s` failed.", text(file), line,
                text(function), x, y, z, text(condition));
  std::fprintf(stderr, "%s\n", failed_assertion.data());
  std::longjmp(caller->way_out, 1);
}

}  // namespace

const void* HostCalls::find(std::string_view name) {
  constexpr std::string_view prefix = "__tandem_host_";
  if (!name.starts_with(prefix)) return nullptr;
  name.remove_prefix(prefix.size());
  if (name == "enqueue_block") return reinterpret_cast<const void*>(enqueue_block);
  if (name == "enqueue_marker") return reinterpret_cast<const void*>(enqueue_marker);
  if (name == "block_group_size") return reinterpret_cast<const void*>(block_group_size);
  if (name == "default_queue") return reinterpret_cast<const void*>(default_queue);
  if (name == "create_event") return reinterpret_cast<const void*>(create_event);
  if (name == "count_event") return reinterpret_cast<const void*>(count_event);
  if (name == "set_event") return reinterpret_cast<const void*>(set_event);
  if (name == "time_event") return reinterpret_cast<const void*>(time_event);
  return name == "fail_assertion" ? reinterpret_cast<const void*>(fail_assertion) : nullptr;
}

Task& HostCalls::adopt(Task& task, Driver& driver, bool explains_failures) {
  explains_failures_ = explains_failures;
  relative_ = dynamic_cast<Relative*>(&task);
  if (!relative_) relative_ = &Family::found(task, driver);
  return *relative_;
}

void HostCalls::serve(const std::function<void()>& body) const {
  Caller own{relative_, explains_failures_, {}};
  caller = &own;
  if (setjmp(own.way_out) != 0) {
    caller = nullptr;
    fail(CL_OUT_OF_RESOURCES, failed_assertion.data());
  }
  body();
  caller = nullptr;
}

}  // namespace tandem::cpu
