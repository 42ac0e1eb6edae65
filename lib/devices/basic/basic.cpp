// The simplest CPU device: one compute unit, so commands run one at a time.
#include "devices/cpu/driver.hpp"
#include "devices/cpu/machine.hpp"
#include "devices/cpu/traits.hpp"

namespace tandem {
namespace {

std::unique_ptr<Driver> open_basic(const DriverRequest&) {
  const auto place = [](unsigned) { cpu::bind_this_thread(cpu::allowed_cpus()); };
  return std::make_unique<cpu::CpuDriver>(cpu::device_traits("basic"), place);
}

}  // namespace
}  // namespace tandem

TANDEM_DRIVER(basic, tandem::open_basic);
