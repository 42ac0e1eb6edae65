// What earlier launches of a kernel tell about the next. None of it can change a result.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>

#include "core/command.hpp"

namespace tandem::cpu {

// Updates from several threads may interleave, which at worst spoils one guess.
class CostModel {
 public:
  // `values` is a hash of the launch's value arguments, on which a loop's length may depend.
  std::optional<uint64_t> predict(uint64_t items, uint64_t values) const;
  void record(uint64_t items, uint64_t values, uint64_t nanoseconds);

 private:
  std::atomic<float> per_item_{-1};
  std::atomic<uint64_t> values_{0};
  std::atomic<unsigned> harmless_changes_{0};  // of the values, in a row
};

// Streams want wide strips, and transposes and matrix products narrow ones. Trying each tells which this is.
class StripTuner {
 public:
  static constexpr std::array<size_t, 3> widths{512, 64, 8192};

  static bool applies(const Size3& global);
  // An index into `widths`.
  size_t choose(const Size3& global);
  void record(const Size3& global, size_t choice, uint64_t nanoseconds);

 private:
  struct Trial {
    unsigned runs = 0;
    uint64_t best = UINT64_MAX;
  };

  std::mutex mutex_;  // only ever tried: after a fork it may be held for good
  Size3 global_{};
  std::array<Trial, widths.size()> trials_{};
};

}  // namespace tandem::cpu
