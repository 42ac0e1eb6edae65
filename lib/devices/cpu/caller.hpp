// What one thread needs to call a kernel's code on the tiles of a launch.
#pragma once

#include "devices/cpu/faults.hpp"
#include "devices/cpu/loaded_program.hpp"
#include "devices/cpu/thread_state.hpp"
#include "devices/cpu/tiling.hpp"
#include "devices/cpu/work.hpp"

namespace tandem::cpu {

// A launch, with its kernel's description and the places of its arguments in their block.
struct Call {
  const Launch& launch;
  const KernelInfo& info;
  std::span<const size_t> offsets;

  // Local arguments go behind `local_bytes`.
  void write_arguments(std::byte* block, uint64_t local_bytes) const;
  // All but the place of a call and its memory.
  WorkGroup whole_range(const Size3& tile, const Size3& count) const;
};

class Caller {
 public:
  // It has room for either code. Fails with CL_OUT_OF_RESOURCES.
  Caller(const Call& call, const Tiling& tiling, bool merges_tiles, const KernelCode& code,
         const KernelCode& other, Faults* faults);

  // In place of the pointer at that offset in the argument block.
  void pass(size_t offset, std::byte* pointer);
  void run(Batch batch, Entry* entry);

 private:
  struct Sizes;
  Caller(const Call& call, const Tiling& tiling, bool merges_tiles, const Sizes& sizes, Faults* faults);
  void place(unsigned d, size_t position, size_t tiles);

  const Tiling& tiling_;
  const bool merges_tiles_;
  const Scratch scratch_;  // the argument block, local memory and the arena, side by side
  WorkGroup group_;
};

}  // namespace tandem::cpu
