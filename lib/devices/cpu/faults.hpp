// The host's side of the checking mode.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "binary/fault_abi.hpp"
#include "binary/kernel_info.hpp"
#include "core/command.hpp"

namespace tandem::cpu {

// What the threads of one checked launch share.
class Faults {
 public:
  Faults(const KernelInfo& kernel, const Launch& launch);

  const size_t* argument_bytes() const { return argument_bytes_.data(); }

  // What kernels call, with a Faults as the receiver. It prints the first fault.
  static FaultHandler report;

  // Fails with CL_OUT_OF_RESOURCES if there has been a fault.
  void require_none();

 private:
  const KernelInfo& kernel_;
  std::vector<size_t> argument_bytes_;
  std::mutex mutex_;
  std::array<char, 1024> first_{};  // a kernel's frames cannot pass on a failed allocation
};

}  // namespace tandem::cpu
