// The threaded CPU device: a compute unit for each processor, which sub-devices may share out.
#include <numeric>

#include "devices/cpu/driver.hpp"
#include "devices/cpu/machine.hpp"
#include "devices/cpu/traits.hpp"
#include "devices/pthread/placement.hpp"

namespace tandem::pthread {
namespace {

class PthreadDriver final : public cpu::CpuDriver {
 public:
  PthreadDriver(DeviceTraits traits, const std::shared_ptr<Placement>& placement,
                const std::vector<unsigned>& units)
      : CpuDriver(sized(std::move(traits), units.size()),
                  [=](unsigned worker) { cpu::bind_this_thread(placement->cpus_for(units[worker], units)); }),
        placement_(placement),
        units_(units) {}

  std::vector<std::vector<unsigned>> affinity_domains(cl_device_affinity_domain domain) override {
    return placement_->domains(units_, domain);
  }

  std::unique_ptr<Driver> sub_device(std::span<const unsigned> indices) override {
    std::vector<unsigned> units;
    for (const unsigned index : indices) units.push_back(units_[index]);
    return std::make_unique<PthreadDriver>(traits(), placement_, units);
  }

 private:
  static DeviceTraits sized(DeviceTraits traits, unsigned units) {
    traits.compute_units = units;
    traits.partitions = units > 1;
    return traits;
  }

  std::shared_ptr<Placement> placement_;
  std::vector<unsigned> units_;  // of the root device
};

std::unique_ptr<Driver> open_pthread(const DriverRequest&) {
  const auto placement = std::make_shared<Placement>();
  std::vector<unsigned> units(placement->units());
  std::iota(units.begin(), units.end(), 0U);
  return std::make_unique<PthreadDriver>(cpu::device_traits("pthread"), placement, units);
}

}  // namespace
}  // namespace tandem::pthread

TANDEM_DRIVER(pthread, tandem::pthread::open_pthread);
