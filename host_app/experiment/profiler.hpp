// Times API calls with PAPI.
#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

namespace tandem::experiment {

class Profiler {
 public:
  Profiler();
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  ~Profiler();

  // Later calls belong to this problem size. Zero is the set-up.
  void set_words(size_t words) { words_ = words; }

  template <class Call>
  void time(const char* name, Call call) {
    const Reading before = start();
    call();
    record(name, before, stop());
  }

  // What a device's logic counted for the latest call of that name.
  void add_device_cycles(const char* name, uint64_t cycles);

  void discard(const char* name);

  // One row for each size and call, with the means over its runs.
  void write_csv(std::ostream& out, const std::string& device) const;

 private:
  static constexpr size_t counter_count = 2;

  struct Reading {
    long long wall_ns = 0;
    long long cpu_ns = 0;
    std::array<long long, counter_count> counters{};
  };

  struct Row {
    size_t words;
    std::string call;
    std::vector<double> wall_us;
    std::vector<double> cpu_us;
    std::array<std::vector<double>, counter_count> counters;
    std::vector<double> device_cycles;
  };

  Reading start() const;
  Reading stop() const;
  void record(const char* name, const Reading& before, const Reading& after);
  Row& row(const char* name);

  int event_set_;
  bool has_counters_ = false;
  size_t words_ = 0;
  std::vector<Row> rows_;
};

}  // namespace tandem::experiment
