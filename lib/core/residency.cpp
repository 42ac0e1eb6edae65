#include "core/residency.hpp"

#include <algorithm>
#include <bit>

namespace tandem {
namespace {

constexpr uint64_t host_bit = 1;
constexpr uint64_t unwritten = 0;
constexpr size_t max_copies = 63;

}  // namespace

Residency::Residency(size_t size, bool initialised_on_host)
    : size_(size), runs_{{0, initialised_on_host ? host_bit : unwritten}, {size, unwritten}} {}

Residency::Holder Residency::holder(Device& device, bool create) {
  const std::lock_guard lock(mutex_);
  for (const DeviceCopy& copy : copies_) {
    if (copy.device == &device) return {&device, copy.storage.get()};
  }
  if (!create || copies_.size() == max_copies) return {};
  std::unique_ptr<Storage> storage = device.driver().allocate(size_);
  if (!storage) return {};
  copies_.push_back({&device, std::move(storage)});
  return {&device, copies_.back().storage.get()};
}

Residency::Set Residency::bit_of(const Storage* storage) const {
  for (size_t i = 0; i < copies_.size(); ++i) {
    if (copies_[i].storage.get() == storage) return Set{2} << i;
  }
  return host_bit;
}

std::optional<Residency::Gap> Residency::first_gap(const Holder& holder, size_t offset, size_t size) {
  const std::lock_guard lock(mutex_);
  const Set wanted = bit_of(holder.storage);
  const size_t end = offset + size;
  for (auto run = std::prev(runs_.upper_bound(offset)); run->first < end; ++run) {
    const Set current = run->second;
    if (current == unwritten || (current & wanted)) continue;
    const size_t from = std::max(offset, run->first);
    Gap gap{from, std::min(end, std::next(run)->first) - from, {}};
    if (!(current & host_bit)) {
      const DeviceCopy& copy = copies_[std::countr_zero(current) - 1];
      gap.source = {copy.device, copy.storage.get()};
    }
    return gap;
  }
  return std::nullopt;
}

bool Residency::is_mirrored(size_t offset, size_t size) {
  const std::lock_guard lock(mutex_);
  return std::any_of(std::prev(runs_.upper_bound(offset)), runs_.lower_bound(offset + size),
                     [](const auto& run) { return (run.second & ~host_bit) != 0; });
}

std::map<size_t, Residency::Set>::iterator Residency::cut_at(size_t offset) {
  return runs_.emplace(offset, std::prev(runs_.upper_bound(offset))->second).first;
}

void Residency::record(Change change, const Storage* storage, size_t offset, size_t size) {
  const std::lock_guard lock(mutex_);
  const Set bit = bit_of(storage);
  const auto end = cut_at(offset + size);
  const auto begin = cut_at(offset);
  for (auto run = begin; run != end; ++run) {
    Set& current = run->second;
    if (change == Change::copied) current |= bit;
    if (change == Change::written) current = bit;
    if (change == Change::damaged && current != bit) current &= ~bit;
  }

  auto run = begin == runs_.begin() ? std::next(begin) : begin;
  while (run->first <= offset + size && run->first < size_) {
    run = run->second == std::prev(run)->second ? runs_.erase(run) : std::next(run);
  }
}

}  // namespace tandem
