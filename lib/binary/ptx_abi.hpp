// The contract between kernels in PTX and the driver that launches them.
#pragma once

#include <string>
#include <vector>

#include "binary/archive.hpp"
#include "binary/cpu_abi.hpp"

namespace tandem::ptx {

inline constexpr const char* triple = "nvptx64-nvidia-cuda";
// Stands in the features of a program binary's target. Change it with any change here that old code would
// notice.
inline constexpr const char* abi_version = "abi-1";
// As major * 10 + minor of the compute capability. Code for one runs on all that follow it.
inline constexpr unsigned architectures[] = {70, 75, 80, 86, 89, 90};
inline constexpr int least_driver_version = 12020;  // for PTX 8.2

inline std::string target_name(unsigned architecture) { return "sm_" + std::to_string(architecture); }

inline cpu::Target target_of(unsigned architecture) {
  return {triple, target_name(architecture), abi_version};
}

inline constexpr uint32_t warp_size = 32;
inline constexpr uint32_t max_group_size = 1024;
// Of the blocks in which code that ignores groups is run.
inline constexpr uint32_t max_free_block_size = 256;

// Local memory starts this far into a block's shared memory, whose first address may be null.
inline constexpr uint32_t local_memory_start = cpu::memory_alignment;

inline uint32_t sub_group_size(const KernelInfo& kernel) {
  return kernel.required_sub_group_size ? kernel.required_sub_group_size : warp_size;
}

// A kernel's one parameter starts with this, and goes on with the arguments, as cpu::argument_offsets places
// them. A launch may take several grids.
struct alignas(16) Grid {
  // `first_id` and `id` are those of the first block, `size` counts the work-items of the whole grid, and
  // `arena` is the PrintfBuffer.
  cpu::WorkGroup range;
  // Along dimension 0, each of this many first blocks does the work of KernelCode::step[0] blocks.
  uint32_t coarse_blocks;
};

// Its layout on the GPU, which a compiler on a 32-bit host needs too.
inline constexpr size_t coarse_blocks_offset = sizeof(cpu::WorkGroup) / sizeof(size_t) * sizeof(uint64_t);
inline constexpr size_t grid_bytes = coarse_blocks_offset + alignof(Grid);
static_assert(sizeof(size_t) != sizeof(uint64_t) ||
              (coarse_blocks_offset == offsetof(Grid, coarse_blocks) && grid_bytes == sizeof(Grid)));

// A constant array with the address of each of Object::variables, which the driver fills in.
inline constexpr const char* addresses_symbol = "tandem_addresses";

// What stands in cpu::KernelCode::object, as an archive. In compact code, buffers are also taken to be
// aligned to cpu::memory_alignment.
struct Object {
  std::string text;
  std::string entry;
  std::vector<std::string> variables;  // symbols of the program's data
  std::vector<uint8_t> uses;           // for each argument, as in use_abi.hpp
  bool prints = false;
  bool walks_columns = false;  // narrow blocks suit it
};

inline void fields(Archive& archive, Object& object) {
  archive(object.text, object.entry, object.variables, object.uses, object.prints, object.walks_columns);
}

}  // namespace tandem::ptx
