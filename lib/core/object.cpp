#include "core/object.hpp"

#include "core/trace/tracer.hpp"

namespace tandem {
namespace {

std::atomic<uint64_t> last_trace_id{0};

}  // namespace

const void* dispatch_table = nullptr;

Object::Object(Kind kind) : Handle{dispatch_table, kind}, trace_id_(tracing() ? ++last_trace_id : 0) {}

Object::~Object() {
  // Volatile, or the store to a dying object would be dropped. It lets a stale handle be refused
  // for as long as the memory is not used again.
  *static_cast<volatile Kind*>(&kind) = Kind::destroyed;
}

void Object::retain_for_user() {
  retain();
  user_references_.fetch_add(1, std::memory_order_relaxed);
}

bool Object::release_for_user() {
  uint32_t count = user_references();
  do {
    if (count == 0) return false;
  } while (!user_references_.compare_exchange_weak(count, count - 1, std::memory_order_relaxed));
  if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  return true;
}

}  // namespace tandem
