// Whether a rival is faster than the usual code, from noisy timings of the two on like work.
#pragma once

#include <cstdint>
#include <vector>

namespace tandem::cpu {

struct Timing {
  uint64_t nanoseconds = 0;
  uint64_t items = 0;
};

struct Timings {
  Timing usual;
  Timing rival;
};

class Trial {
 public:
  enum class Outcome : uint8_t { open, won, lost };

  // Timings add up to a round. Returns the time that the rival has cost beyond the usual, if one ends.
  uint64_t add(const Timings& timings, uint64_t round_nanoseconds);

  // A clear case takes few rounds, and a close one many. No single round decides.
  Outcome outcome() const;
  // The rival's time over the usual one: the median of the rounds, or 1 before the first.
  float ratio() const { return ratios_.empty() ? 1 : ratios_[ratios_.size() / 2]; }

 private:
  Timings round_;
  std::vector<float> ratios_;  // sorted
};

}  // namespace tandem::cpu
