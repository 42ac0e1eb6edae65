#include "core/residency.hpp"

#include <algorithm>
#include <bit>

namespace tandem {
namespace {

constexpr uint64_t host_bit = 1;
constexpr uint64_t first_bit = 2;
constexpr size_t max_copies = 61;
// Sets that name no copy.
constexpr uint64_t unwritten = 0;
constexpr uint64_t lost = uint64_t{1} << 62;
constexpr uint64_t marked = uint64_t{1} << 63;

constexpr bool is_loss(uint64_t set) { return set >= lost; }

// As a float, a signalling NaN that no arithmetic gives.
constexpr size_t word = 4;
constexpr std::byte mark[word] = {std::byte{0xD7}, std::byte{0xC3}, std::byte{0xA5}, std::byte{0xFF}};

}  // namespace

Residency::Residency(std::byte* host, size_t size, bool initialised)
    : host_(host), size_(size), runs_{{0, initialised ? host_bit : unwritten}, {size, unwritten}} {}

Residency::Holder Residency::holder(Device& device, bool create) {
  if (Storage* storage = is_full_build && first_device_ == &device ? first_storage_.load() : nullptr)
    return {&device, storage};
  const std::lock_guard lock(mutex_);
  auto copy = std::ranges::find(copies_, &device, &DeviceCopy::device);
  if (copy == copies_.end()) {
    if (!create || copies_.size() == max_copies) return {};
    copy = copies_.insert(copy, {&device, nullptr});
  }
  if (!copy->storage && create) copy->storage = device.driver().allocate(size_);
  summarise();
  return copy->storage ? Holder{&device, copy->storage.get()} : Holder{};
}

bool Residency::seize() {
  int idle = 0;
  return holds_.compare_exchange_strong(idle, seized);
}

void Residency::drop(const Device& device) {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<Storage>& storage = std::ranges::find(copies_, &device, &DeviceCopy::device)->storage;
  const Set bit = bit_of(storage.get());
  for (auto& [start, current] : runs_) current &= ~bit;
  storage.reset();
  summarise();
}

void Residency::summarise() {
  if (!is_full_build || copies_.empty()) return;
  uniform_.store(runs_.size() == 2 ? runs_.begin()->second : unwritten, std::memory_order_release);
  first_storage_.store(copies_[0].storage.get(), std::memory_order_release);
  first_device_.store(copies_[0].device, std::memory_order_release);
}

Residency::Set Residency::summary_for(const Storage* storage) const {
  return is_full_build && storage && storage == first_storage_ ? uniform_.load() : unwritten;
}

Residency::Set Residency::bit_of(const Storage* storage) const {
  for (size_t i = 0; storage && i < copies_.size(); ++i) {
    if (copies_[i].storage.get() == storage) return first_bit << i;
  }
  return host_bit;
}

std::optional<Residency::Gap> Residency::first_gap(const Holder& holder, size_t offset, size_t size) {
  if (summary_for(holder.storage) & first_bit) return std::nullopt;
  const std::lock_guard lock(mutex_);
  const Set wanted = bit_of(holder.storage);
  const size_t end = offset + size;
  for (auto run = run_at(offset); run->first < end; ++run) {
    const Set current = run->second == unwritten ? host_bit : run->second;
    if (is_loss(current) || (current & wanted)) continue;
    const size_t from = std::max(offset, run->first);
    Gap gap{from, std::min(end, std::next(run)->first) - from, {}, run->second == unwritten};
    if (!(current & host_bit)) {
      const DeviceCopy& copy = copies_[std::countr_zero(current) - 1];
      gap.source = {copy.device, copy.storage.get()};
    }
    return gap;
  }
  return std::nullopt;
}

void Residency::record(Change change, const Storage* storage, size_t offset, size_t size) {
  if (change != Change::lost && summary_for(storage) == first_bit) return;
  const std::lock_guard lock(mutex_);
  if (is_full_build && change == Change::copied && !storage) has_returned_ = true;
  apply(change, bit_of(storage), offset, offset + size);
}

void Residency::apply(Change change, Set bit, size_t start, size_t end) {
  try {
    for (const size_t cut : {start, end}) runs_.try_emplace(cut, run_at(cut)->second);
  } catch (const std::bad_alloc&) {
    if (change != Change::lost) throw;
  }
  for (auto run = run_at(start); run->first < end; ++run) {
    Set& current = run->second;
    if (change == Change::lost) {
      current = lost;
      has_losses_ = true;
    } else if (change == Change::written || (change == Change::updated && !is_loss(current))) {
      current = bit;
    } else if (change == Change::copied && !is_loss(current)) {
      current |= current == unwritten ? host_bit | bit : bit;
    } else if (change == Change::exposed && current == lost) {
      for (size_t at = run->first, stop = std::next(run)->first; at < stop; ++at) host_[at] = mark[at % word];
      current = marked;
    }
  }

  auto run = runs_.lower_bound(std::max<size_t>(start, 1));
  while (run->first <= end && run->first < size_) {
    run = run->second == std::prev(run)->second ? runs_.erase(run) : std::next(run);
  }
  if (has_losses_ && change == Change::written)
    has_losses_ = std::ranges::any_of(runs_, is_loss, &Runs::value_type::second);
  summarise();
}

bool Residency::has_mark(size_t start, size_t end) const {
  while (start < end) {
    const size_t stop = std::min(end, start / word * word + word);
    if (std::equal(host_ + start, host_ + stop, mark + start % word)) return true;
    start = stop;
  }
  return false;
}

bool Residency::is_lost(size_t offset, size_t size) {
  const std::lock_guard lock(mutex_);
  for (const size_t end = offset + size; offset < end;) {
    const auto run = run_at(offset);
    const size_t stop = std::min(std::next(run)->first, (end + word - 1) / word * word);
    if (run->second == lost) return true;
    if (run->second == marked) {
      const size_t start = std::max(run->first, offset / word * word);
      if (has_mark(start, stop)) return true;
      apply(Change::written, host_bit, start, stop);
    }
    offset = stop;
  }
  return false;
}

}  // namespace tandem
