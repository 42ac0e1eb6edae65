#include "devices/cpu/tuning/referee.hpp"

#include <utility>

#include "core/platform.hpp"

namespace tandem::cpu {
namespace {

constexpr uint64_t report_nanoseconds = 200'000;

// Whoever goes first may warm the caches for the other, and work often gets lighter or heavier as it goes on.
bool toss_coin(uint64_t time) { return (time * 0x9E3779B97F4A7C15) >> 63; }

}  // namespace

Referee::Referee(Tuner& tuner, const Launch& launch, const Terms& terms, Batches& batches)
    : tuner_(tuner), launch_(launch), terms_(terms), batches_(batches), started_(now()) {}

std::optional<Referee::Heat> Referee::next() {
  const uint64_t spent = units_ > 0 ? now() - started_ : 0;
  started_ += spent;
  nanoseconds_ += spent;
  Timing* last = std::exchange(running_, nullptr);
  if (last) last->nanoseconds += spent;
  if (const auto half = std::exchange(second_half_, std::nullopt))
    return start(*half, last == &timings_.usual, true);

  if (nanoseconds_ >= report_nanoseconds) {
    report();
    if (tuner_.choose(launch_) != terms_.chosen) return std::nullopt;
    started_ = now();
  }
  const bool halves = terms_.rival && !terms_.has_few_units;
  const std::optional<Batch> batch = batches_.next(terms_.granule * (halves ? 2 : 1));
  if (!batch) {
    report();
    is_done_ = true;
    return std::nullopt;
  }
  if (!terms_.rival) return start(*batch, false, false);
  const uint64_t half = batch->count / terms_.granule / 2 * terms_.granule;
  if (half == 0) return start(*batch, terms_.has_few_units && toss_coin(started_), terms_.has_few_units);
  second_half_ = Batch{batch->first + half, batch->count - half};
  started_ = now();
  return start({batch->first, half}, toss_coin(started_), true);
}

Referee::Heat Referee::start(Batch batch, bool is_rival, bool counts) {
  units_ += batch.count;
  if (counts) {
    running_ = is_rival ? &timings_.rival : &timings_.usual;
    running_->items += batch.count * terms_.unit_items;
  }
  return {batch, is_rival ? terms_.rival : terms_.usual};
}

void Referee::report() {
  if (units_ == 0) return;
  if (terms_.rival) tuner_.compare(terms_.chosen, std::exchange(timings_, {}));
  const uint64_t units = std::exchange(units_, 0);
  tuner_.earn(launch_, std::exchange(nanoseconds_, 0), units);
}

}  // namespace tandem::cpu
