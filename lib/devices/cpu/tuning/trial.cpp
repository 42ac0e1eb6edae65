#include "devices/cpu/tuning/trial.hpp"

#include <algorithm>
#include <utility>

namespace tandem::cpu {
namespace {

constexpr size_t least_rounds = 4;
constexpr size_t most_rounds = 32;
constexpr float ratio_to_beat = 0.97F;
constexpr float hopeless_ratio = 1.5F;
constexpr float margin_of_one_round = 0.4F;

void add_to(Timing& total, const Timing& more) {
  total.nanoseconds += more.nanoseconds;
  total.items += more.items;
}

float cost_of(const Timing& timing) {
  return static_cast<float>(timing.nanoseconds + 1) / static_cast<float>(timing.items);
}

}  // namespace

uint64_t Trial::add(const Timings& timings, uint64_t round_nanoseconds) {
  add_to(round_.usual, timings.usual);
  add_to(round_.rival, timings.rival);
  const auto [usual, rival] = round_;
  if (usual.items == 0 || rival.items == 0 || usual.nanoseconds + rival.nanoseconds < round_nanoseconds)
    return 0;
  round_ = {};
  const float ratio = cost_of(rival) / cost_of(usual);
  ratios_.insert(std::ranges::upper_bound(ratios_, ratio), ratio);
  return ratio > 1 ? static_cast<uint64_t>(static_cast<float>(rival.nanoseconds) * (1 - 1 / ratio)) : 0;
}

Trial::Outcome Trial::outcome() const {
  const size_t rounds = ratios_.size();
  if (rounds > 1 && ratios_.front() > hopeless_ratio) return Outcome::lost;
  if (rounds < least_rounds) return Outcome::open;
  if (rounds >= most_rounds) return ratio() < ratio_to_beat ? Outcome::won : Outcome::lost;
  const float margin = margin_of_one_round / static_cast<float>(rounds);
  const size_t outliers = rounds / 5;
  if (ratios_[rounds - 1 - outliers] < ratio_to_beat - margin) return Outcome::won;
  return ratios_[outliers] > ratio_to_beat + margin ? Outcome::lost : Outcome::open;
}

}  // namespace tandem::cpu
