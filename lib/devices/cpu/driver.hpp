// All that the CPU drivers have in common. What is left to each is which threads run a command.
#pragma once

#include "core/driver.hpp"

namespace tandem::cpu {

class CpuDriver : public Driver {
 public:
  explicit CpuDriver(DeviceTraits traits);

  const DeviceTraits& traits() const override { return traits_; }
  cl_uint clock_mhz() const override;
  void check_binary(const Module& module) override;
  std::shared_ptr<Executable> load(const std::shared_ptr<const Module>& module) override;
  std::shared_ptr<Executable> load_builtin(std::span<const std::string> names) override;
  Size3 group_size_for(const KernelInfo& kernel, const Size3& global) const override;
  void prepare(Launch& launch) override;

 private:
  DeviceTraits traits_;
};

}  // namespace tandem::cpu
