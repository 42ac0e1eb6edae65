// What every OpenCL object shares: a handle for the ICD loader, and reference counts.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "core/opencl.hpp"

namespace tandem {

// The values are arbitrary, so that stray memory is unlikely to pass for an object.
enum class Kind : uint32_t {
  destroyed = 0,
  platform = 0x7a4de001,
  device,
  context,
  queue,
  memory,
  sampler,
  program,
  kernel,
  event,
  command_buffer,
  recording,
  mutable_command,
  device_queue,
};

// What a cl_mem, a cl_event or any other handle points to.
struct Handle {
  const void* dispatch;
  Kind kind;
};

// The ICD table. The API layer sets it before it makes the first object.
extern const void* dispatch_table;

class Object : public Handle {
 public:
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  void retain() { references_.fetch_add(1, std::memory_order_relaxed); }
  // False if the object is on its way out.
  bool try_retain() {
    uint32_t count = references_.load(std::memory_order_relaxed);
    while (count > 0 && !references_.compare_exchange_weak(count, count + 1, std::memory_order_relaxed)) {
    }
    return count > 0;
  }
  void release() {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) expire();
  }

  // The user's references are counted apart, so that one release too many cannot free what we still use.
  void retain_for_user();
  bool release_for_user();  // false if the user holds none
  cl_uint user_references() const { return user_references_.load(std::memory_order_relaxed); }

  // What a trace calls it. Zero when tracing is off.
  uint64_t trace_id() const { return trace_id_; }

 protected:
  explicit Object(Kind kind);
  virtual ~Object();
  // The last reference was one of ours, so this may be inside any call.
  virtual void expire() { delete this; }

 private:
  std::atomic<uint32_t> references_{0};
  std::atomic<uint32_t> user_references_{0};
  const uint64_t trace_id_;
};

// The base of an object type: its handle type, its tag, and the error for a handle that is not one.
template <class ClHandle, Kind Tag, cl_int InvalidHandle>
class ApiObject : public Object {
 public:
  using HandleType = ClHandle;
  static constexpr Kind tag = Tag;
  static constexpr cl_int invalid_handle = InvalidHandle;

  ClHandle handle() const { return reinterpret_cast<ClHandle>(const_cast<Handle*>(as_handle())); }

 protected:
  ApiObject() : Object(Tag) {}

 private:
  const Handle* as_handle() const { return this; }
};

// One of our own references to an object.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_) object_->retain();
  }
  Ref(T& object) : Ref(&object) {}
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_) object_->release();
  }

  T* get() const { return object_; }
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }
  bool operator==(const Ref&) const = default;

 private:
  T* object_ = nullptr;
};

template <class T, class... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return Ref<T>(new T(std::forward<Arguments>(arguments)...));
}

}  // namespace tandem
