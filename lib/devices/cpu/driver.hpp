// All that the CPU drivers have in common. Small commands run where they become ready, and the rest go to a
// pool with a thread for each compute unit.
#pragma once

#include <atomic>
#include <functional>

#include "core/driver.hpp"

namespace tandem::cpu {

class Pool;

class CpuDriver : public Driver {
 public:
  // `place` runs on each worker as it starts.
  CpuDriver(DeviceTraits traits, std::function<void(unsigned worker)> place);
  ~CpuDriver() override;

  const DeviceTraits& traits() const override { return traits_; }
  cl_uint clock_mhz() const override;
  void check_binary(const Module& module) override;
  std::shared_ptr<Executable> load(const std::shared_ptr<const Module>& module) override;
  std::shared_ptr<Executable> load_builtin(std::span<const std::string> names) override;
  Size3 group_size_for(const KernelInfo& kernel, const Size3& global) const override;
  void prepare(Launch& launch) override;
  void start(Task& task) override;
#ifndef TANDEM_SMALL
  bool start_if_idle(Task& task) override;
#endif
  void assist(const Waiter& waiter) override;

 private:
  struct Generation;

  Pool& pool();

  DeviceTraits traits_;
  std::function<void(unsigned)> place_;
  std::atomic<Generation*> generation_{nullptr};
};

}  // namespace tandem::cpu
