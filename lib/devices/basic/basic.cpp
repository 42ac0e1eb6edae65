// The simplest CPU device: a command runs to its end on the thread that makes it ready.
#include "devices/cpu/driver.hpp"
#include "devices/cpu/traits.hpp"
#include "devices/cpu/work.hpp"

namespace tandem {
namespace {

class BasicDriver final : public cpu::CpuDriver {
 public:
  using CpuDriver::CpuDriver;

  void start(Task& task) override {
    task.begin();
    cpu::run_command(task.command());
    task.finish();
  }
};

std::unique_ptr<Driver> open_basic(const DriverRequest&) {
  DeviceTraits traits = cpu::device_traits("basic");
  // The enqueuing thread runs the kernel, so it cannot also talk to it.
  traits.svm &= ~cl_device_svm_capabilities{CL_DEVICE_SVM_ATOMICS};
  return std::make_unique<BasicDriver>(std::move(traits));
}

}  // namespace
}  // namespace tandem

TANDEM_DRIVER(basic, tandem::open_basic);
