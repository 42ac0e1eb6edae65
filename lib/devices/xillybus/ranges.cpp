#include "devices/xillybus/ranges.hpp"

#include <iterator>

namespace tandem::xillybus {

void Ranges::add(size_t start, size_t size) {
  if (size == 0) return;
  remove(start, size);
  size_t end = start + size;
  if (const auto after = ends_.extract(end)) end = after.mapped();
  const auto next = ends_.lower_bound(start);
  if (next != ends_.begin() && std::prev(next)->second == start) start = std::prev(next)->first;
  ends_[start] = end;
}

void Ranges::remove(size_t start, size_t size) {
  const size_t end = start + size;
  while (overlaps(start, size)) {
    const auto last = std::prev(ends_.lower_bound(end));
    const auto [last_start, last_end] = *last;
    ends_.erase(last);
    if (last_start < start) ends_[last_start] = start;
    if (last_end > end) ends_[end] = last_end;
  }
}

bool Ranges::overlaps(size_t start, size_t size) const {
  const auto next = ends_.lower_bound(start + size);
  return size > 0 && next != ends_.begin() && std::prev(next)->second > start;
}

std::optional<size_t> Ranges::best_fit(size_t size) const {
  std::optional<size_t> best;
  size_t best_size = 0;
  for (const auto [start, end] : ends_) {
    if (end - start < size || (best && end - start >= best_size)) continue;
    best = start;
    best_size = end - start;
  }
  return best;
}

}  // namespace tandem::xillybus
