#include "experiment/profiler.hpp"

#include <papi.h>

#include <algorithm>
#include <iomanip>
#include <numeric>
#include <stdexcept>

namespace tandem::experiment {
namespace {

// An empty field where nothing was measured.
void write_mean(std::ostream& out, const std::vector<double>& samples) {
  out << ',';
  if (!samples.empty()) out << std::accumulate(samples.begin(), samples.end(), 0.0) / samples.size();
}

}  // namespace

Profiler::Profiler() : event_set_(PAPI_NULL) {
  const int version = PAPI_library_init(PAPI_VER_CURRENT);
  if (version != PAPI_VER_CURRENT) {
    throw std::runtime_error("PAPI_library_init failed with error " + std::to_string(version));
  }
  // Virtual machines and kernel.perf_event_paranoid often withhold the counters. The clocks work regardless.
  int events[counter_count] = {PAPI_TOT_CYC, PAPI_TOT_INS};
  has_counters_ = PAPI_create_eventset(&event_set_) == PAPI_OK &&
                  PAPI_add_events(event_set_, events, counter_count) == PAPI_OK &&
                  PAPI_start(event_set_) == PAPI_OK;
}

Profiler::~Profiler() { PAPI_shutdown(); }

// The wall clock is read innermost, so that it leaves out the cost of the other readings.
Profiler::Reading Profiler::start() const {
  Reading reading;
  if (has_counters_) PAPI_read(event_set_, reading.counters.data());
  reading.cpu_ns = PAPI_get_virt_nsec();
  reading.wall_ns = PAPI_get_real_nsec();
  return reading;
}

Profiler::Reading Profiler::stop() const {
  Reading reading;
  reading.wall_ns = PAPI_get_real_nsec();
  reading.cpu_ns = PAPI_get_virt_nsec();
  if (has_counters_) PAPI_read(event_set_, reading.counters.data());
  return reading;
}

Profiler::Row& Profiler::row(const char* name) {
  const auto found = std::find_if(rows_.begin(), rows_.end(),
                                  [&](const Row& row) { return row.words == words_ && row.call == name; });
  return found != rows_.end() ? *found : rows_.emplace_back(Row{words_, name});
}

void Profiler::record(const char* name, const Reading& before, const Reading& after) {
  Row& samples = row(name);
  samples.wall_us.push_back((after.wall_ns - before.wall_ns) / 1e3);
  samples.cpu_us.push_back((after.cpu_ns - before.cpu_ns) / 1e3);
  for (size_t i = 0; has_counters_ && i < counter_count; ++i) {
    samples.counters[i].push_back(after.counters[i] - before.counters[i]);
  }
}

void Profiler::add_device_cycles(const char* name, uint64_t cycles) {
  row(name).device_cycles.push_back(cycles);
}

void Profiler::discard(const char* name) { row(name) = {words_, name}; }

void Profiler::write_csv(std::ostream& out, const std::string& device) const {
  out << "device,words,call,runs,wall_us,wall_min_us,wall_max_us,cpu_us,cpu_cycles,instructions,device_"
         "cycles\n"
      << std::fixed << std::setprecision(2);
  for (const Row& row : rows_) {
    const auto [least, most] = std::minmax_element(row.wall_us.begin(), row.wall_us.end());
    out << std::quoted(device, '"', '"') << ',' << row.words << ',' << row.call << ',' << row.wall_us.size();
    write_mean(out, row.wall_us);
    out << ',' << *least << ',' << *most;
    write_mean(out, row.cpu_us);
    for (const auto& counter : row.counters) write_mean(out, counter);
    write_mean(out, row.device_cycles);
    out << '\n';
  }
}

}  // namespace tandem::experiment
