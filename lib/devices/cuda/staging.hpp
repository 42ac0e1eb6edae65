// Copies between pageable memory and the GPU. The bus moves only pinned memory, and several times as fast as
// one thread can fill that, so for a large copy a number of threads carry pieces through buffers of their
// own.
#pragma once

#include <vector>

#include "devices/cuda/gpu.hpp"

namespace tandem::cuda {

class Staging {
 public:
  static constexpr size_t least_bytes = size_t{2} << 20;
  static constexpr size_t small_read_bytes = size_t{64} << 10;

  explicit Staging(Gpu& gpu);
  ~Staging();

  // Returns when it is done.
  void copy(std::byte* to, const std::byte* from, size_t bytes, bool to_device);
  // After the stream's other work. NVIDIA's own way to pageable memory takes a third longer.
  void read_small(std::byte* to, const std::byte* from, size_t bytes, StreamHandle stream);

 private:
  struct Job;
  class Lane;

  // Null if there is none.
  template <class Owner>
  Owner take_idle(std::vector<Owner>& idle);
  void work_on(Job& job);

  Gpu& gpu_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Lane>> idle_lanes_;
  std::vector<HostBlock> idle_blocks_;  // for small reads
};

}  // namespace tandem::cuda
