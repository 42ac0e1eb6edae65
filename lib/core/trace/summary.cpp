// POCL_TRACING=cq: each kernel's launches and time, printed as the process exits.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <list>
#include <map>

#include "core/trace/format.hpp"

namespace tandem {
namespace {

struct Tally {
  std::string name;
  uint64_t launches = 0;
  uint64_t nanoseconds = 0;
};

void print_row(const char* rank, const Tally& tally, const Tally& all) {
  const uint64_t percent = all.nanoseconds ? 100 * tally.nanoseconds / all.nanoseconds : 100;
  std::printf("%4s %-60s %10" PRIu64 " %15" PRIu64 " %3" PRIu64 "%% %10" PRIu64 "\n", rank,
              tally.name.c_str(), tally.launches, tally.nanoseconds / 1000, percent,
              tally.nanoseconds / tally.launches / 1000);
}

class SummaryFormat final : public TraceFormat {
 public:
  void add(const TraceRecord& record) override {
    const std::string* name = kernel_name(record.command);
    if (!name || record.status != CL_COMPLETE) return;
    Tally*& kernel = by_name_[*name];
    if (!kernel) kernel = &kernels_.emplace_back(Tally{*name});
    for (Tally* tally : {kernel, &all_}) {
      ++tally->launches;
      tally->nanoseconds += record.times.ended - record.times.started;
    }
  }

  void conclude() override {
    if (kernels_.empty()) return;
    kernels_.sort([](const Tally& a, const Tally& b) { return a.nanoseconds > b.nanoseconds; });
    std::printf("\n%4s %-60s %10s %15s %4s %10s\n", "", "kernel", "launches", "total us", "", "avg us");
    unsigned count = 0;
    for (const Tally& kernel : kernels_) {
      char rank[16];
      std::snprintf(rank, sizeof rank, "%u)", ++count);
      print_row(rank, kernel, all_);
    }
    std::printf("%76s %15s ==== ==========\n", "==========", "==========");
    print_row("", all_, all_);
  }

 private:
  std::list<Tally> kernels_;  // sorting it allocates nothing, so it cannot fail
  std::map<std::string, Tally*> by_name_;
  Tally all_;
};

}  // namespace

std::unique_ptr<TraceFormat> summary_format() { return std::make_unique<SummaryFormat>(); }

}  // namespace tandem
