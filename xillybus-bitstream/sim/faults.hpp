// The troubles that a simulated board can be told to make, each at random with a given probability.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string_view>

namespace tandem::sim {

enum class Fault { stall, short_transfer, eintr, eio, ebusy, garbage, bad_request, hang };

// On the command line, in the order of the enumeration.
inline constexpr std::array<std::string_view, 8> fault_names{"stall", "short",   "eintr",       "eio",
                                                             "ebusy", "garbage", "bad-request", "hang"};

using FaultRates = std::array<double, fault_names.size()>;

class Faults {
 public:
  Faults(const FaultRates& rates, uint64_t seed) : rates_(rates), random_(seed) {}

  bool strikes(Fault fault) {
    const double rate = rates_[static_cast<size_t>(fault)];
    return rate > 0 && std::bernoulli_distribution(rate)(random_);
  }

  size_t below(size_t limit) { return random_() % limit; }

 private:
  FaultRates rates_;
  std::mt19937_64 random_;
};

}  // namespace tandem::sim
