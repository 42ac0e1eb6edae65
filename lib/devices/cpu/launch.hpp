// From a launch to calls of the kernel's machine code.
#pragma once

#include <memory>
#include <vector>

#include "devices/cpu/history.hpp"
#include "devices/cpu/loaded_program.hpp"

namespace tandem::cpu {

class Tuner;

class LaunchableProgram final : public LoadedProgram {
 public:
  struct TunerLink;
  struct KernelState {
    std::vector<size_t> offsets;  // in the argument block
    std::atomic<bool> ignores_groups{false};
    std::atomic<bool> only_streams{false};
    CostModel cost;
    std::atomic<TunerLink*> tuners{nullptr};  // one for each variant that has run for long

    ~KernelState();
    Tuner& tuner_for(const LoadedKernel& kernel, const Launch& launch);
  };

  explicit LaunchableProgram(std::shared_ptr<const Module> module);

  KernelState& state(size_t kernel) { return states_[kernel]; }

 private:
  std::vector<KernelState> states_;
};

// Finds or compiles the code, and sets the launch's plan to a Work. The launch must stay where it is.
void plan_launch(Launch& launch, const DeviceTraits& traits);

}  // namespace tandem::cpu
