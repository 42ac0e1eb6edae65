// Large copies between pageable memory and the GPU. The bus moves only pinned memory, and several times as
// fast as one thread can fill that, so a number of threads each carry pieces through buffers of their own.
#pragma once

#include <vector>

#include "devices/cuda/gpu.hpp"

namespace tandem::cuda {

class Staging {
 public:
  static constexpr size_t least_bytes = size_t{2} << 20;

  explicit Staging(Gpu& gpu);
  ~Staging();

  // Returns when it is done.
  void copy(std::byte* to, const std::byte* from, size_t bytes, bool to_device);

 private:
  struct Job;
  class Lane;

  void work_on(Job& job);

  Gpu& gpu_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Lane>> idle_;
};

}  // namespace tandem::cuda
