// What kernels ask of the host beside printf: to enqueue, and to end at a failed assertion. kernel-lib
// declares the functions, and they are part of cpu::abi_version.
#pragma once

#include <functional>
#include <string_view>

#include "core/driver.hpp"

namespace tandem::cpu {

class Relative;

// Part of a launch's plan.
class HostCalls {
 public:
  // Null for another name.
  static const void* find(std::string_view name);

  // Before each run. Returns the task that stands for the launch in its family. A kernel that was built for
  // debugging is told why an enqueue fails.
  Task& adopt(Task& task, Driver& driver, bool explains_failures);

  // The body calls the kernel, and must need no destructors: a failed assertion leaves it by a jump, and this
  // then fails with CL_OUT_OF_RESOURCES.
  void serve(const std::function<void()>& body) const;

 private:
  Relative* relative_ = nullptr;
  bool explains_failures_ = false;
};

}  // namespace tandem::cpu
