#include "devices/cpu/history.hpp"

#include <algorithm>

namespace tandem::cpu {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;
constexpr unsigned changes_to_trust = 3;
constexpr float timing_noise_nanoseconds = 1000;

}  // namespace

std::optional<uint64_t> CostModel::predict(uint64_t items, uint64_t values) const {
  const float per_item = per_item_.load(relaxed);
  if (per_item < 0) return std::nullopt;
  if (values != values_.load(relaxed) && harmless_changes_.load(relaxed) < changes_to_trust)
    return std::nullopt;
  return static_cast<uint64_t>(std::min(per_item * static_cast<float>(items), 1e18F));
}

void CostModel::record(uint64_t items, uint64_t values, uint64_t nanoseconds) {
  const auto spent = static_cast<float>(nanoseconds);
  if (values != values_.load(relaxed)) {
    const float allowed = 2 * per_item_.load(relaxed) * static_cast<float>(items) + timing_noise_nanoseconds;
    const unsigned harmless = std::min(harmless_changes_.load(relaxed) + 1, changes_to_trust);
    harmless_changes_.store(spent <= allowed ? harmless : 0, relaxed);
    values_.store(values, relaxed);
  }
  per_item_.store(spent / static_cast<float>(items), relaxed);
}

bool StripTuner::applies(const Size3& global) {
  const uint64_t rows = uint64_t{global[1]} * global[2];
  return global[0] > 64 && rows >= 16 && global[0] * rows >= uint64_t{1} << 16;
}

size_t StripTuner::choose(const Size3& global) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || global != global_) return 0;
  const auto* fastest = std::ranges::min_element(trials_, {}, &Trial::best);
  for (const unsigned runs : {0U, 1U, 2U}) {
    for (size_t i = 0; i < trials_.size(); ++i) {
      // The first width was tried on cold memory, so it always gets a second run. Others do if they came
      // close.
      const bool deserves = runs == 0 || (runs == 1 && i == 0) || trials_[i].best / 5 < fastest->best / 4;
      if (trials_[i].runs == runs && deserves) return i;
    }
  }
  return fastest - trials_.begin();
}

void StripTuner::record(const Size3& global, size_t choice, uint64_t nanoseconds) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return;
  if (std::exchange(global_, global) != global) trials_ = {};
  Trial& trial = trials_[choice];
  trial.runs = std::min(trial.runs + 1, 3U);
  trial.best = std::min(trial.best, nanoseconds);
}

}  // namespace tandem::cpu
