// Takes a time, and prints it as a row of CSV.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace tandem::bench {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// The shortest of at least three runs that together last `budget` seconds. Noise only ever adds time.
template <class Action>
double best_seconds(double budget, Action action) {
  const Stopwatch total;
  double best = 0;
  for (int runs = 0; runs < 3 || total.seconds() < budget; ++runs) {
    const Stopwatch one;
    action();
    best = runs == 0 ? one.seconds() : std::min(best, one.seconds());
  }
  return best;
}

inline void print_header() { std::puts("name,status,value,unit"); }

inline void print_status(const char* name, const char* status) { std::printf("%s,%s,,\n", name, status); }

inline void print_measurement(const char* name, double value, const char* unit) {
  std::printf("%s,ok,%.4g,%s\n", name, value, unit);
}

}  // namespace tandem::bench
