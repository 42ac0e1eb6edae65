// The contract between compiled CPU kernels and the drivers that call them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binary/kernel_info.hpp"

namespace tandem::cpu {

// Stored beside machine code. Raise it with any change to this file that old code would notice.
inline constexpr uint32_t abi_version = 1;

inline constexpr size_t max_group_size = 4096;
inline constexpr size_t memory_alignment = 128;  // of argument blocks, local memory and arenas

// What one call of a kernel runs. Every field is one machine word, so that a cross compiler knows the layout.
// Unused dimensions have size 1 and id 0.
struct WorkGroup {
  size_t first_id[3];  // the global id of the first work-item, offset included
  size_t size[3];
  size_t id[3];
  size_t enqueued_size[3];
  size_t count[3];
  size_t global_size[3];
  size_t global_offset[3];
  size_t dimensions;
  std::byte* local_memory;
  size_t local_bytes;
  std::byte* arena;  // private memory, and the values that live across barriers
  size_t arena_bytes;
  // For checked code alone; see fault_abi.hpp.
  const size_t* argument_bytes;  // one for each argument
  void* fault_receiver;
};

inline constexpr const char* entry_symbol = "tandem.entry";
using Entry = void(const std::byte* arguments, const WorkGroup* group);

// Inside kernels, an image is a pointer to a descriptor of at most this size in the argument block.
inline constexpr size_t image_descriptor_bytes = 64;

// Where each argument lies in the argument block, followed by the size of the block.
// A local pointer is passed as a word-sized offset into local memory, a sampler as 32 bits.
inline std::vector<size_t> argument_offsets(std::span<const ArgumentInfo> arguments) {
  constexpr size_t slot = 8;
  std::vector<size_t> offsets{0};
  for (const ArgumentInfo& argument : arguments) {
    size_t size = slot;
    if (argument.kind == ArgumentKind::value) size = argument.size;
    if (argument.kind == ArgumentKind::image) size = image_descriptor_bytes;
    offsets.push_back(offsets.back() + (size + slot - 1) / slot * slot);
  }
  return offsets;
}

// Ids and buffer sizes stay below this in a compact launch. The gap to 2^31 lets the compiler
// add small constants to an offset without leaving 32 bits.
inline constexpr size_t compact_limit = (size_t{1} << 31) - (size_t{1} << 24);

struct KnownWord {
  uint32_t offset;  // in the argument block
  uint32_t value;
  bool operator==(const KnownWord&) const = default;
};

// Where a launch is not compact or not disjoint as a whole, known words beyond any block say which parts are.
inline constexpr KnownWord small_ids{UINT32_MAX, 0};
inline constexpr KnownWord small_argument(uint32_t index) { return {UINT32_MAX - 1, index}; }
inline constexpr KnownWord distinct_argument(uint32_t index) { return {UINT32_MAX - 2, index}; }
// Only a hint: the launch goes through more of this buffer than the caches will hold.
inline constexpr KnownWord huge_argument(uint32_t index) { return {UINT32_MAX - 3, index}; }
// Only a hint: the range is long in this dimension, and a few items wide in those before it.
inline constexpr KnownWord thin_before(uint32_t dimension) { return {UINT32_MAX - 4, dimension}; }
// Only a hint: each thread gets too few work-items to fill the lanes.
inline constexpr KnownWord few_items{UINT32_MAX - 5, 0};

// Facts about a launch that code may rely on. The default assumes nothing. All variants give the same bits.
struct Variant {
  bool compact = false;   // the bounds of each pointer argument are known, and all is below compact_limit
  bool disjoint = false;  // no two pointer or image arguments overlap
  std::array<uint32_t, 3> group_size{};  // of every group; zeros when unknown
  std::vector<KnownWord> known_words;    // image formats and samplers, for instance
  bool checked = false;                  // no fact, but a demand: the code must report faults

  bool knows(const KnownWord& word) const {
    return std::ranges::find(known_words, word) != known_words.end();
  }
  bool has_small_ids() const { return compact || knows(small_ids); }
  bool operator==(const Variant&) const = default;
};

// The processor to generate code for, in LLVM's names.
struct Target {
  std::string triple;
  std::string cpu;
  std::string features;  // "+avx2,-avx512f"
  bool operator==(const Target&) const = default;
};

struct KernelCode {
  std::string object;  // relocatable ELF that defines entry_symbol
  Variant assumes;     // at most what was asked for

  // The code does not depend on how the range is cut into groups, so a driver may pass boxes of any size,
  // far beyond max_group_size, in `first_id` and `size`.
  bool ignores_groups = false;
  std::array<uint32_t, 3> step{1, 1, 1};  // boxes that are multiples of this run at full speed

  uint64_t local_bytes = 0;  // at the start of local memory; local arguments go after them
  // A call needs arena_bytes + arena_bytes_per_item * (its work-items, rounded up to item_granule).
  uint64_t arena_bytes = 0;
  uint64_t arena_bytes_per_item = 0;  // zero when the kernel ignores groups
  uint64_t stack_bytes = 0;
  bool flushes_denormals = false;  // built with -cl-denorms-are-zero
  bool has_debug_info = false;     // built with -g

  std::string report;  // how it was vectorized, for kernel authors
};

inline constexpr size_t item_granule = 16;

}  // namespace tandem::cpu
