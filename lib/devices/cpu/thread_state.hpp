// What a thread needs before it calls a kernel. It may be one of the application's, so nothing is left
// changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace tandem::cpu {

// Rounds to nearest and traps on nothing while it lives.
class KernelFloatMode {
 public:
  explicit KernelFloatMode(bool flush_denormals);
  ~KernelFloatMode();
  KernelFloatMode(const KernelFloatMode&) = delete;
  KernelFloatMode& operator=(const KernelFloatMode&) = delete;

 private:
  uint64_t saved_;
};

// The calling thread's own block, aligned for kernels. It is kept for the next launch unless it is huge.
class Scratch {
 public:
  // Fails with CL_OUT_OF_RESOURCES.
  explicit Scratch(uint64_t bytes);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::byte* data() const;

  struct Block;

 private:
  Block& block_;
};

bool stack_has_room(uint64_t bytes);

// Runs the body on another thread, which has that much room, and waits for it.
void run_on_larger_stack(uint64_t bytes, const std::function<void()>& body);

}  // namespace tandem::cpu
