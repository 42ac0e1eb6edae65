#include "devices/cpu/history.hpp"

#include <algorithm>

namespace tandem::cpu {
namespace {

constexpr auto unordered = std::memory_order_relaxed;
constexpr unsigned changes_to_trust = 3;
constexpr float timing_noise_nanoseconds = 1000;

}  // namespace

std::optional<uint64_t> CostModel::predict(uint64_t items, uint64_t values) const {
  const float per_item = per_item_.load(unordered);
  if (per_item < 0) return std::nullopt;
  if (values != values_.load(unordered) && harmless_changes_.load(unordered) < changes_to_trust)
    return std::nullopt;
  return static_cast<uint64_t>(std::min(per_item * static_cast<float>(items), 1e18F));
}

void CostModel::record(uint64_t items, uint64_t values, uint64_t nanoseconds) {
  const auto spent = static_cast<float>(nanoseconds);
  if (values != values_.load(unordered)) {
    const float allowed =
        2 * per_item_.load(unordered) * static_cast<float>(items) + timing_noise_nanoseconds;
    const unsigned harmless = std::min(harmless_changes_.load(unordered) + 1, changes_to_trust);
    harmless_changes_.store(spent <= allowed ? harmless : 0, unordered);
    values_.store(values, unordered);
  }
  per_item_.store(spent / static_cast<float>(items), unordered);
}

}  // namespace tandem::cpu
