#include "devices/cpu/caller.hpp"

#include <algorithm>
#include <cstring>

namespace tandem::cpu {
namespace {

uint64_t aligned(uint64_t bytes) { return round_up(bytes, memory_alignment); }

}  // namespace

void Call::write_arguments(std::byte* block, uint64_t local_bytes) const {
  size_t local_offset = aligned(local_bytes);
  for (size_t i = 0; i < info.arguments.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    std::byte* slot = block + offsets[i];
    switch (info.arguments[i].kind) {
      case ArgumentKind::global_pointer:
      case ArgumentKind::constant_pointer:
        std::memcpy(slot, static_cast<const void*>(&argument.memory.host), sizeof(void*));
        break;
      case ArgumentKind::local_pointer:
        std::memcpy(slot, &local_offset, sizeof local_offset);
        local_offset += aligned(argument.size);
        break;
      default: std::copy_n(launch.values.data() + argument.position, argument.size, slot);
    }
  }
}

WorkGroup Call::whole_range(const Size3& tile, const Size3& count) const {
  WorkGroup group;  // the callers set what else is read
  for (size_t d = 0; d < 3; ++d) {
    group.enqueued_size[d] = tile[d];
    group.count[d] = count[d];
    group.global_size[d] = launch.range.global[d];
    group.global_offset[d] = launch.range.offset[d];
  }
  group.dimensions = launch.range.dimensions;
  return group;
}

struct Caller::Sizes {
  Sizes(const Call& call, const Size3& tile, const KernelCode& code, const KernelCode& other)
      : block(aligned(call.offsets.back())),
        variables(std::max(code.local_bytes, other.local_bytes)),
        local(aligned(variables)) {
    for (size_t i = 0; i < call.info.arguments.size(); ++i) {
      if (call.info.arguments[i].kind == ArgumentKind::local_pointer)
        local += aligned(call.launch.arguments[i].size);
    }
    const uint64_t items = round_up(uint64_t{tile[0]} * tile[1] * tile[2], item_granule);
    for (const KernelCode* each : {&code, &other})
      arena = std::max(arena, aligned(each->arena_bytes + each->arena_bytes_per_item * items));
  }

  uint64_t block;
  uint64_t variables;
  uint64_t local;
  uint64_t arena = 0;
};

Caller::Caller(const Call& call, const Tiling& tiling, bool merges_tiles, const KernelCode& code,
               const KernelCode& other, Faults* faults)
    : Caller(call, tiling, merges_tiles, Sizes(call, tiling.tile, code, other), faults) {}

Caller::Caller(const Call& call, const Tiling& tiling, bool merges_tiles, const Sizes& sizes, Faults* faults)
    : tiling_(tiling),
      merges_tiles_(merges_tiles),
      scratch_(sizes.block + sizes.local + sizes.arena),
      group_(call.whole_range(tiling.tile, tiling.count)) {
  call.write_arguments(scratch_.data(), sizes.variables);
  group_.local_memory = scratch_.data() + sizes.block;
  group_.local_bytes = sizes.local;
  group_.arena = group_.local_memory + sizes.local;
  group_.arena_bytes = sizes.arena;
  group_.argument_bytes = faults ? faults->argument_bytes() : nullptr;
  group_.fault_receiver = faults;
}

void Caller::pass(size_t offset, std::byte* pointer) {
  std::memcpy(scratch_.data() + offset, static_cast<const void*>(&pointer), sizeof pointer);
}

void Caller::place(unsigned d, size_t position, size_t tiles) {
  const size_t first = position * tiling_.tile[d];
  const bool reaches_edge = position + tiles == tiling_.count[d];
  group_.id[d] = position;
  group_.first_id[d] = group_.global_offset[d] + first;
  group_.size[d] = reaches_edge ? tiling_.global[d] - first : tiles * tiling_.tile[d];
}

void Caller::run(Batch batch, Entry* entry) {
  const auto [inner, middle, outer] = tiling_.order;
  const std::byte* arguments = scratch_.data();
  while (batch.count > 0) {
    const auto [start, length] = tiling_.run_from(batch.first);
    const size_t tiles = std::min<uint64_t>(batch.count, length);
    const size_t per_call = merges_tiles_ ? tiles : 1;
    place(middle, start[middle], 1);
    place(outer, start[outer], 1);
    for (size_t i = 0; i < tiles; i += per_call) {
      place(inner, start[inner] + i, per_call);
      entry(arguments, &group_);
    }
    batch = {batch.first + tiles, batch.count - tiles};
  }
}

}  // namespace tandem::cpu
