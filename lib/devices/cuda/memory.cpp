#include "devices/cuda/memory.hpp"

#include <algorithm>
#include <map>

namespace tandem::cuda {
namespace {

constexpr size_t margin = 256;
constexpr size_t page = 4096;

// A large buffer starts on a page, so that a block's accesses straddle fewer of the memory's own units.
size_t front_margin(size_t block_bytes) { return block_bytes < 16 * page ? margin : page; }

// All GPUs share the addresses of the process.
class Reaches {
 public:
  // Never destroyed: the user's static destructors may still release memory.
  static Reaches& instance() {
    static Reaches& reaches = *new Reaches;
    return reaches;
  }

  void add(std::span<const std::byte> bytes, Reach reach) {
    const std::lock_guard lock(mutex_);
    by_end_.emplace(bytes.data() + bytes.size(), std::pair(bytes.data(), reach));
  }

  void remove(std::span<const std::byte> bytes) {
    const std::lock_guard lock(mutex_);
    by_end_.erase(by_end_.find(bytes.data() + bytes.size()));
  }

  Reach of(const std::byte* address) {
    const std::lock_guard lock(mutex_);
    const auto found = by_end_.upper_bound(address);
    return found != by_end_.end() && found->second.first <= address ? found->second.second : Reach::pageable;
  }

 private:
  Mutex mutex_;
  std::multimap<const std::byte*, std::pair<const std::byte*, Reach>> by_end_;
};

class Reachable : public Storage {
 public:
  Reachable(std::span<std::byte> bytes, Reach reach) : bytes(bytes) { Reaches::instance().add(bytes, reach); }
  ~Reachable() override { Reaches::instance().remove(bytes); }

  const std::span<std::byte> bytes;
};

class Pin final : public Reachable {
 public:
  using Registration = Owned<std::byte*, &Library::unpin>;

  Pin(std::span<std::byte> bytes, Registration registration)
      : Reachable(bytes, Reach::pinned), registration_(std::move(registration)) {}

 private:
  Registration registration_;  // null if another GPU has made it, for all of them
};

}  // namespace

Reach reach_of(const std::byte* address) { return Reaches::instance().of(address); }

std::unique_ptr<Storage> pin(Gpu& gpu, std::byte* start, size_t bytes) try {
  const Current current(gpu);
  const Result result = api().pin(start, bytes, portable_and_mapped);
  if (result != Result::success && reach_of(start) != Reach::pinned) return nullptr;
  return std::make_unique<Pin>(std::span(start, bytes),
                               Pin::Registration(result == Result::success ? start : nullptr, {&gpu}));
} catch (const Error&) {
  return nullptr;
}

class Heap::Block final : public Reachable {
 public:
  Block(Heap& heap, Bytes bytes) : Reachable(bytes, Reach::device), heap_(heap) {}
  ~Block() override { heap_.give_back(bytes); }

  std::byte* address() const override { return bytes.data() + front_margin(bytes.size()); }

 private:
  Heap& heap_;
};

std::unique_ptr<Storage> Heap::allocate(size_t bytes) {
  if (bytes > capacity_) return nullptr;
  const size_t padded = (bytes + 3 * margin - 1) / margin * margin;
  const Bytes block = take(padded - margin + front_margin(padded));
  try {
    return block.empty() ? nullptr : std::make_unique<Block>(*this, block);
  } catch (...) {
    give_back(block);
    throw;
  }
}

Heap::Bytes Heap::take(size_t bytes) {
  const Current current(gpu_);
  {
    const std::lock_guard lock(mutex_);
    if (used_ + bytes > capacity_ + page + 2 * margin) return {};
    used_ += bytes;
    if (const auto spare = std::ranges::find(spare_, bytes, &Bytes::size); spare != spare_.end()) {
      const Bytes block = *spare;
      spare_.erase(spare);
      spare_bytes_ -= bytes;
      return block;
    }
  }
  std::byte* start = nullptr;
  Result result = api().allocate(&start, bytes);
  while (result == Result::out_of_memory && trim(0, 0)) result = api().allocate(&start, bytes);
  if (result == Result::success) return {start, bytes};
  const std::lock_guard lock(mutex_);
  used_ -= bytes;
  if (result != Result::out_of_memory) check(result, "allocate");
  return {};
}

void Heap::give_back(Bytes block) noexcept {
  constexpr size_t most_spare_blocks = 256;
  try {
    const std::lock_guard lock(mutex_);
    used_ -= block.size();
    spare_.push_back(block);
    spare_bytes_ += block.size();
  } catch (const std::bad_alloc&) {
    gpu_.destroy(api().free, block.data());
  }
  while (trim(most_spare_blocks, capacity_ / 32)) {
  }
}

bool Heap::trim(size_t count, size_t bytes) noexcept {
  std::unique_lock lock(mutex_);
  if (spare_.size() <= count && spare_bytes_ <= bytes) return false;
  const Bytes oldest = spare_.front();
  spare_.pop_front();
  spare_bytes_ -= oldest.size();
  lock.unlock();
  gpu_.destroy(api().free, oldest.data());
  return true;
}

}  // namespace tandem::cuda
