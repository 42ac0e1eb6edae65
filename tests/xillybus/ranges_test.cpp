#include "devices/xillybus/ranges.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace tandem::xillybus {
namespace {

TEST(Ranges, AgreeWithAFlagPerAddress) {
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): repeatable on purpose
  Ranges ranges;
  std::string flags(64, '.');
  for (int step = 0; step < 3000; ++step) {
    const size_t start = random() % 52;
    const size_t size = random() % 12;
    ASSERT_EQ(ranges.overlaps(start, size), flags.substr(start, size).find('x') != std::string::npos);
    const bool adds = random() % 2;
    adds ? ranges.add(start, size) : ranges.remove(start, size);
    std::fill_n(flags.begin() + start, size, adds ? 'x' : '.');

    const std::string wanted(size + 1, 'x');
    const std::optional<size_t> fit = ranges.best_fit(wanted.size());
    ASSERT_EQ(fit.has_value(), flags.find(wanted) != std::string::npos);
    if (fit) ASSERT_EQ(flags.substr(*fit, wanted.size()), wanted);
  }
}

}  // namespace
}  // namespace tandem::xillybus
