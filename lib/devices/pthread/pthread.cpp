// The threaded CPU device. Small commands run where they become ready, and the rest go to a pool.
#include <pthread.h>

#include <algorithm>
#include <numeric>

#include "core/platform.hpp"
#include "devices/cpu/driver.hpp"
#include "devices/cpu/machine.hpp"
#include "devices/cpu/traits.hpp"
#include "devices/pthread/placement.hpp"
#include "devices/pthread/pool.hpp"

namespace tandem::pthread {
namespace {

// Up to these, handing a command to other threads would cost about as much as it saves.
constexpr uint64_t small_nanoseconds = 10'000;
constexpr uint64_t small_bytes = uint64_t{256} << 10;
constexpr uint64_t row_cost_in_bytes = 256;

bool is_small_transfer(const Command& command) {
  const auto is_small = [](const Size3& extent) {
    return (extent[0] + row_cost_in_bytes) * extent[1] * extent[2] <= small_bytes + row_cost_in_bytes;
  };
  if (const auto* copy = std::get_if<Copy>(&command)) return is_small(copy->extent);
  const auto* fill = std::get_if<Fill>(&command);
  return fill && is_small(fill->extent);
}

// A kernel's cost may depend on its data. So a launch that should be small runs a sample first, and the rest
// only if the sample bears that out.
class Trial final : public cpu::Batches {
 public:
  explicit Trial(uint64_t units) : units_(units) {}

  const HeadStart& done() const { return done_; }

  std::optional<cpu::Batch> next() override {
    const uint64_t time = now();
    if (done_.units == 0) start_ = time;
    done_.nanoseconds = time - start_;
    if (done_.units == units_ || done_.nanoseconds > small_nanoseconds) return std::nullopt;
    const cpu::Batch batch{done_.units, done_.units == 0 ? cpu::divide_up(units_, 16) : units_ - done_.units};
    done_.units += batch.count;
    return batch;
  }

 private:
  const uint64_t units_;
  uint64_t start_ = 0;
  HeadStart done_;
};

// How many times this process's ancestors have forked since the driver was loaded.
unsigned forks = 0;

class PthreadDriver final : public cpu::CpuDriver {
 public:
  PthreadDriver(DeviceTraits traits, std::shared_ptr<Placement> placement, std::vector<unsigned> units)
      : CpuDriver(sized(std::move(traits), units.size())),
        placement_(std::move(placement)),
        units_(std::move(units)) {}

  ~PthreadDriver() override {
    const Generation* current = generation_;
    if (!current || current->forks != forks) return;
    current->pool->close();
    delete current;
  }

  void start(Task& task) override {
    if (is_small_transfer(task.command())) {
      task.begin();
      cpu::run_command(task.command());
      return task.finish();
    }

    cpu::WorkHandle work = cpu::work_of(task.command());
    const unsigned threads = units_.size();
    const uint64_t units = work->divide(threads);
    Trial trial(units);
    if (work->expected_nanoseconds().value_or(UINT64_MAX) <= small_nanoseconds) {
      task.begin();
      work->run(trial);
    }
    if (trial.done().units < units) {
      return pool().post(std::make_unique<Job>(task, std::move(work), units, threads, trial.done()),
                         task.blocks_caller());
    }
    work->conclude(trial.done().nanoseconds);
    work.reset();
    task.finish();
  }

  void assist(const Waiter& waiter) override {
    if (const Generation* current = generation_; current && current->forks == forks)
      current->pool->assist(waiter);
  }

  std::vector<std::vector<unsigned>> affinity_domains(cl_device_affinity_domain domain) override {
    return placement_->domains(units_, domain);
  }

  std::unique_ptr<Driver> sub_device(std::span<const unsigned> indices) override {
    std::vector<unsigned> units;
    for (const unsigned index : indices) units.push_back(units_[index]);
    return std::make_unique<PthreadDriver>(traits(), placement_, std::move(units));
  }

 private:
  struct Generation {
    unsigned forks;
    std::shared_ptr<Pool> pool;
  };

  static DeviceTraits sized(DeviceTraits traits, unsigned units) {
    traits.compute_units = units;
    traits.partitions = units > 1;
    return traits;
  }

  // A forked child has none of the workers, and the pool's lock may be held for ever. It starts afresh.
  Pool& pool() {
    Generation* current = generation_;
    if (current && current->forks == forks) return *current->pool;
    const auto place = [placement = placement_, units = units_](unsigned worker) {
      cpu::bind_this_thread(placement->cpus_for(units[worker], units));
    };
    auto* fresh = new Generation{forks, std::make_shared<Pool>(units_.size(), place)};
    if (generation_.compare_exchange_strong(current, fresh)) return *fresh->pool;
    delete fresh;
    return *current->pool;
  }

  std::shared_ptr<Placement> placement_;
  std::vector<unsigned> units_;  // of the root device
  std::atomic<Generation*> generation_{nullptr};
};

std::unique_ptr<Driver> open_pthread(const DriverRequest& request) {
  if (request.instance == 0) pthread_atfork(nullptr, nullptr, [] { ++forks; });
  auto placement = std::make_shared<Placement>();
  std::vector<unsigned> units(placement->units());
  std::iota(units.begin(), units.end(), 0U);
  return std::make_unique<PthreadDriver>(cpu::device_traits("pthread"), std::move(placement),
                                         std::move(units));
}

}  // namespace
}  // namespace tandem::pthread

TANDEM_DRIVER(pthread, tandem::pthread::open_pthread);
