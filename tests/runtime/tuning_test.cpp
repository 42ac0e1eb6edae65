// The tuner's judgement, on made-up timings.
#include <gmock/gmock.h>

#include <random>

#include "devices/cpu/tuning/record.hpp"
#include "devices/cpu/tuning/trial.hpp"

namespace tandem::cpu {
namespace {

using testing::ElementsAre;
using enum Trial::Outcome;

constexpr uint64_t round_time = 1000;

// Each timing is off by up to a tenth, and one in ten takes five times as long.
Trial::Outcome noisy_trial(double ratio, unsigned seed) {
  std::minstd_rand random(seed);
  const auto timing = [&](double cost) {
    const uint64_t items = 1000 + random() % 9000;
    const double noise = std::uniform_real_distribution(1.0, 1.1)(random) * (random() % 10 == 0 ? 5 : 1);
    return Timing{static_cast<uint64_t>(cost * noise * static_cast<double>(items)), items};
  };
  Trial trial;
  while (trial.outcome() == open) trial.add({timing(1), timing(ratio)}, round_time);
  return trial.outcome();
}

TEST(Trial, FindsTheFasterDespiteNoise) {
  int faster_wins = 0;
  int slower_wins = 0;
  for (unsigned seed = 1; seed <= 200; ++seed) {
    faster_wins += noisy_trial(0.8, seed) == won;
    slower_wins += noisy_trial(1.05, seed) == won;
  }
  EXPECT_GE(faster_wins, 192);
  EXPECT_EQ(slower_wins, 0);
}

TEST(Trial, IsNotDecidedByOneRound) {
  for (const uint64_t first : {10, 100'000}) {
    Trial trial;
    trial.add({{1000, 1}, {first, 1}}, round_time);
    EXPECT_EQ(trial.outcome(), open);
    while (trial.outcome() == open) trial.add({{1000, 1}, {first == 10 ? 1200U : 800U, 1}}, round_time);
    EXPECT_EQ(trial.outcome(), first == 10 ? lost : won);
  }
}

TEST(Trial, WaitsForBothSidesAndCountsWhatTheRivalLoses) {
  Trial trial;
  EXPECT_EQ(trial.add({.usual = {5000, 100}}, round_time), 0U);
  EXPECT_NEAR(trial.add({.rival = {8000, 40}}, round_time), 6000, 5);
  EXPECT_NEAR(trial.ratio(), 4, 0.01);
}

TEST(Tactics, AMoveReplacesThatOfItsKeyOrTakesItselfBack) {
  const Tactics tactics =
      Tactics().toggled("1:parts=2").toggled("strip=64").toggled("0:parts=2").toggled("1:parts=8");
  EXPECT_EQ(tactics.for_compiler(), "0:parts=2 1:parts=8 ");
  EXPECT_EQ(tactics.strip_width(), 64U);
  EXPECT_EQ(tactics.toggled("strip=64").strip_width(), std::nullopt);
}

TEST(TuningRecord, TriesEachMoveAgainAfterAWhileAndCloseOnesSooner) {
  constexpr uint64_t second = 1'000'000'000;
  TuningRecord record;
  record.best = Tactics().toggled("won");
  record.postpone("won", 0.5, second);
  record.postpone("close", 1.02, second);
  record = decode<TuningRecord>(encode(record));
  EXPECT_THAT(record.due({"close", "new"}, 2 * second), ElementsAre("new"));
  EXPECT_THAT(record.due({"close", "new"}, 20 * second), ElementsAre("new", "close"));
  EXPECT_THAT(record.due({"close"}, 100 * second), ElementsAre("close", "won"));
}

}  // namespace
}  // namespace tandem::cpu
