// Which pages the driver sends to an engine's cache.
#include "devices/xillybus/frames.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <utility>

namespace tandem::xillybus {
namespace {

// Stands for the logic, with a host that answers at once.
struct Cache {
  Cache(uint32_t count, size_t pages, bool is_written)
      : held(count, UINT32_MAX),
        is_fresh(count),
        sent(pages),
        frames(count, pages, is_written, [this](uint32_t page, uint32_t frame) {
          repeats_ahead += sent.at(page)++ != 0 && page != missing;
          dropped_unused += is_fresh.at(frame);
          held[frame] = page;
          is_fresh[frame] = true;
        }) {}

  void touch(uint32_t page) {
    if (std::ranges::count(held, page) == 0) {
      ++misses;
      frames.miss(missing = page);
    }
    missing = UINT32_MAX;
    ASSERT_EQ(std::ranges::count(held, page), 1);
    const uint32_t frame = std::ranges::find(held, page) - held.begin();
    if (std::exchange(is_fresh[frame], 0)) frames.use(frame);
  }

  std::vector<uint32_t> held, is_fresh, sent;
  uint32_t missing = 0;
  unsigned misses = 0, repeats_ahead = 0, dropped_unused = 0;
  Frames frames;
};

TEST(Frames, AStreamIsSentOnceAndAhead) {
  Cache cache(16, 500, false);
  for (uint32_t page = 0; page < 500; ++page) cache.touch(page);
  EXPECT_EQ(std::ranges::count(cache.sent, 1), 500);
  EXPECT_EQ(cache.misses, 1);
}

TEST(Frames, RowsThatAreWalkedTogetherAreSentOnce) {
  constexpr uint32_t rows = 32;
  for (const uint32_t length : {1, 3, 4, 16}) {
    Cache cache(128, 8 * rows * length, false);
    for (uint32_t first = 0; first < 8 * rows; first += rows) {
      for (uint32_t step = 0; step < 2 * length; ++step) {
        for (uint32_t row = first; row < first + rows; ++row) cache.touch(row * length + step / 2);
      }
    }
    EXPECT_EQ(std::ranges::max(cache.sent), 1) << length;
  }
}

TEST(Frames, TheStartsOfLongRowsAreForeseen) {
  constexpr uint32_t rows = 24;
  constexpr uint32_t length = 6;
  Cache cache(128, 8 * rows * length, false);
  for (uint32_t first = 0; first < 8 * rows; first += rows) {
    for (uint32_t step = 0; step < length; ++step) {
      for (uint32_t row = first; row < first + rows; ++row) cache.touch(row * length + step);
    }
  }
  EXPECT_LE(cache.misses, 4);
}

// As when only some of the work-items of a loop that steps by the range's size are under way.
TEST(Frames, AStridedWalkIsSentAheadWithFewOtherPages) {
  for (const int stride : {7, -7}) {
    Cache cache(64, 7000, false);
    for (int step = 0; step < 1000; ++step) cache.touch((stride < 0 ? 6999 : 0) + step * stride);
    EXPECT_LE(cache.misses, 5) << stride;
    EXPECT_LE(std::ranges::count(cache.sent, 1), 1040) << stride;
  }
}

TEST(Frames, OnlyAFirstTouchIsProgress) {
  Cache cache(8, 100, false);
  for (uint32_t step = 0; step < 1000; ++step) cache.touch(step % 20 * 3);
  EXPECT_EQ(cache.frames.pages_touched(), 20);
}

TEST(Frames, ASweepThatAlmostFitsKeepsMostOfItsPages) {
  Cache cache(64, 65, false);
  for (uint32_t step = 0; step < 100 * 65; ++step) cache.touch(step % 65);
  EXPECT_LT(std::ranges::max(cache.sent), 20);
}

TEST(Frames, PagesAheadMakeWayForThoseInUse) {
  constexpr uint32_t in_use = 44;
  Cache cache(64, 20 * in_use, false);
  for (uint32_t first = 0; first < 20 * in_use; first += in_use) {
    for (uint32_t step = 0; step < 50 * in_use; ++step) cache.touch(first + step % in_use);
  }
  EXPECT_LT(cache.misses, 20 * in_use);
}

TEST(Frames, OnePageThatIsAlwaysInUseLeavesAStreamItsLead) {
  Cache cache(64, 5000, false);
  for (uint32_t page = 0; page < 4000; ++page) {
    cache.touch(0);
    cache.touch(page);
  }
  EXPECT_EQ(cache.sent[4020], 1);
}

TEST(Frames, ALargeBufferComesAheadInEverySweep) {
  Cache cache(16, 100, false);
  for (uint32_t step = 0; step < 10 * 100; ++step) cache.touch(step % 100);
  EXPECT_LE(cache.misses, 10);
  EXPECT_EQ(cache.frames.pages_touched(), 100);
}

TEST(Frames, AWrittenPageGoesAheadOnlyOnceAndStaysUntilItIsUsed) {
  Cache cache(8, 60, true);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (uint32_t step = 0, page = 0; step < 5000; ++step)
    cache.touch(page = random() % 4 ? (page + 1) % 60 : random() % 60);
  EXPECT_EQ(cache.repeats_ahead, 0);
  EXPECT_EQ(cache.dropped_unused, 0);
}

}  // namespace
}  // namespace tandem::xillybus
