#include "devices/cpu/launch.hpp"

#include <algorithm>
#include <cstring>

#include "binary/use_abi.hpp"
#include "core/group_limit.hpp"
#include "devices/common/printf.hpp"
#include "devices/common/variant.hpp"
#include "devices/cpu/faults.hpp"
#include "devices/cpu/host_calls.hpp"
#include "devices/cpu/thread_state.hpp"
#include "devices/cpu/tiling.hpp"
#include "devices/cpu/work.hpp"

namespace tandem::cpu {
namespace {

constexpr uint64_t brief_nanoseconds = 10'000;

uint64_t aligned(uint64_t bytes) { return round_up(bytes, memory_alignment); }

uint64_t hash_of(const std::vector<std::byte>& values) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(values.data()), values.size()});
}

class LaunchWork final : public Work {
 public:
  LaunchWork(const Launch& launch, const KernelInfo& info, LaunchableProgram::KernelState& state,
             const LoadedKernel& kernel, const Size3& group)
      : launch_(launch),
        info_(info),
        state_(state),
        kernel_(kernel),
        group_(group),
        values_hash_(hash_of(launch.values)),
        most_steps_(prove_steps()) {}

  uint64_t divide(unsigned threads) override {
    if (kernel_.code.assumes.checked) faults_ = std::make_unique<Faults>(info_, launch_);
    const Size3& global = launch_.range.global;
    if (!kernel_.code.ignores_groups) {
      tiling_ = tile_into_groups(global, group_);
    } else {
      if (StripTuner::applies(global)) strip_ = state_.strips.choose(global);
      tiling_ = tile_into_boxes(global, kernel_.code.step, StripTuner::widths[strip_.value_or(0)], threads);
    }
    return tiling_.units();
  }

  uint64_t most_steps() const override { return most_steps_; }

  bool seems_brief() const override {
    if (calls_host()) return false;  // it needs its stand-in
    return most_steps_ <= tiny_steps ||
           state_.cost.predict(items(), values_hash_).value_or(UINT64_MAX) <= brief_nanoseconds;
  }

  void run(Batches& batches) override {
    if (stack_has_room(kernel_.code.stack_bytes)) return run_here(batches);
    run_on_larger_stack(kernel_.code.stack_bytes, [&] { run_here(batches); });
  }

#ifndef TANDEM_SMALL
  Task& stand_in(Task& task, Driver& driver) override {
    return kernel_.calls_host ? host_calls_.adopt(task, driver, kernel_.code.has_debug_info) : task;
  }
#endif

  void conclude(uint64_t nanoseconds) override {
    if (kernel_.prints) flush_printf();
    if (nanoseconds == 0) return;
    state_.cost.record(items(), values_hash_, nanoseconds);
    if (strip_) state_.strips.record(tiling_.global, *strip_, nanoseconds);
  }

 private:
  bool calls_host() const { return is_full_build && kernel_.calls_host; }

  uint64_t items() const {
    const Size3& global = launch_.range.global;
    return uint64_t{global[0]} * global[1] * global[2];
  }

  WorkGroup whole_range(const Size3& tile, const Size3& count) const {
    WorkGroup group;  // the callers set what else is read
    for (size_t d = 0; d < 3; ++d) {
      group.enqueued_size[d] = tile[d];
      group.count[d] = count[d];
      group.global_size[d] = launch_.range.global[d];
      group.global_offset[d] = launch_.range.offset[d];
    }
    group.dimensions = launch_.range.dimensions;
    return group;
  }

  // Output may block, so a kernel that prints, calls the host or reports faults has no bound.
  uint64_t prove_steps() const {
    constexpr size_t largest_block = 1024;
    if (!kernel_.bound || kernel_.prints || calls_host() || kernel_.code.assumes.checked ||
        state_.offsets.back() > largest_block)
      return UINT64_MAX;
    alignas(memory_alignment) std::byte block[largest_block];
    write_arguments(block);
    const Size3& global = launch_.range.global;
    const WorkGroup group = group_[0] ? whole_range(group_, tile_into_groups(global, group_).count)
                                      : whole_range({1, 1, 1}, global);
    uint64_t steps = std::max<uint64_t>(kernel_.bound(block, &group), 1);
    return __builtin_mul_overflow(steps, items(), &steps) ? UINT64_MAX : steps;
  }

  uint64_t local_bytes() const {
    uint64_t bytes = aligned(kernel_.code.local_bytes);
    for (size_t i = 0; i < info_.arguments.size(); ++i) {
      if (info_.arguments[i].kind == ArgumentKind::local_pointer) bytes += aligned(launch_.arguments[i].size);
    }
    return bytes;
  }

  uint64_t arena_bytes() const {
    const uint64_t group_items = round_up(group_[0] * group_[1] * group_[2], item_granule);
    return aligned(kernel_.code.arena_bytes + kernel_.code.arena_bytes_per_item * group_items);
  }

  void write_arguments(std::byte* block) const {
    size_t local_offset = aligned(kernel_.code.local_bytes);
    for (size_t i = 0; i < info_.arguments.size(); ++i) {
      const Argument& argument = launch_.arguments[i];
      std::byte* slot = block + state_.offsets[i];
      switch (info_.arguments[i].kind) {
        case ArgumentKind::global_pointer:
        case ArgumentKind::constant_pointer:
          std::memcpy(slot, static_cast<const void*>(&argument.memory.host), sizeof(void*));
          break;
        case ArgumentKind::local_pointer:
          std::memcpy(slot, &local_offset, sizeof local_offset);
          local_offset += aligned(argument.size);
          break;
        default: std::copy_n(launch_.values.data() + argument.position, argument.size, slot);
      }
    }
  }

  // Each thread has its own argument block, local memory and arena, side by side.
  void run_here(Batches& batches) const {
    const uint64_t block_bytes = aligned(state_.offsets.back());
    const uint64_t local = local_bytes();
    const uint64_t arena = arena_bytes();
    const Scratch scratch(block_bytes + local + arena);
    write_arguments(scratch.data());

    WorkGroup group = whole_range(tiling_.tile, tiling_.count);
    group.local_memory = scratch.data() + block_bytes;
    group.local_bytes = local;
    group.arena = group.local_memory + local;
    group.arena_bytes = arena;
    group.argument_bytes = faults_ ? faults_->argument_bytes() : nullptr;
    group.fault_receiver = faults_.get();

    const KernelFloatMode mode(kernel_.code.flushes_denormals);
    while (const auto batch = batches.next()) {
      if (is_full_build && calls_host()) {
        host_calls_.serve([&] { run_batch(*batch, scratch.data(), group); });
      } else {
        run_batch(*batch, scratch.data(), group);
      }
      if (faults_) faults_->require_none();
    }
  }

  void place(WorkGroup& group, unsigned d, size_t position, size_t tiles) const {
    const size_t first = position * tiling_.tile[d];
    const bool reaches_edge = position + tiles == tiling_.count[d];
    group.id[d] = position;
    group.first_id[d] = group.global_offset[d] + first;
    group.size[d] = reaches_edge ? tiling_.global[d] - first : tiles * tiling_.tile[d];
  }

  void run_batch(Batch batch, const std::byte* arguments, WorkGroup& group) const {
    const auto [inner, middle, outer] = tiling_.order;
    Entry* const entry = kernel_.entry;
    while (batch.count > 0) {
      const Size3 start = tiling_.position_of(batch.first);
      const size_t tiles = std::min<uint64_t>(batch.count, tiling_.count[inner] - start[inner]);
      const size_t per_call = kernel_.code.ignores_groups ? tiles : 1;
      place(group, middle, start[middle], 1);
      place(group, outer, start[outer], 1);
      for (size_t i = 0; i < tiles; i += per_call) {
        place(group, inner, start[inner] + i, per_call);
        entry(arguments, &group);
      }
      batch = {batch.first + tiles, batch.count - tiles};
    }
  }

  const Launch& launch_;
  const KernelInfo& info_;
  LaunchableProgram::KernelState& state_;
  const LoadedKernel& kernel_;
  const Size3 group_;
  const uint64_t values_hash_;
  const uint64_t most_steps_;
  std::unique_ptr<Faults> faults_;
  HostCalls host_calls_;
  Tiling tiling_;
  std::optional<size_t> strip_;
};

}  // namespace

LaunchableProgram::LaunchableProgram(std::shared_ptr<const Module> module)
    : LoadedProgram(std::move(module)), states_(kernels().size()) {
  for (size_t i = 0; i < states_.size(); ++i) states_[i].offsets = argument_offsets(kernels()[i].arguments);
}

void plan_launch(Launch& launch, const DeviceTraits& traits) {
  auto& program = static_cast<LaunchableProgram&>(*launch.executable);
  const KernelInfo& info = program.kernels()[launch.kernel];
  LaunchableProgram::KernelState& state = program.state(launch.kernel);

  Size3 group = launch.range.local;
  const auto choose_group = [&] {
    if (group[0] != 0) return;
    group = choose_group_size(launch.range.global, group_limit(info, traits), traits.compute_units,
                              info.needs_uniform_groups);
  };
  // The search for a size is skipped while the kernel's code is known to ignore it.
  if (!state.ignores_groups.load(std::memory_order_relaxed)) choose_group();
  const LoadedKernel& kernel = program.code(launch.kernel, variant_of(info, state.offsets, launch, group));
  state.ignores_groups.store(kernel.code.ignores_groups && !knows_group_size(kernel.code.assumes),
                             std::memory_order_relaxed);
  if (!kernel.code.ignores_groups) choose_group();

  for (size_t i = 0; kernel.uses && i < launch.arguments.size(); ++i) {
    if (!(kernel.uses[i] & may_read)) launch.arguments[i].read.size = 0;
    if (!(kernel.uses[i] & may_write)) launch.arguments[i].written.size = 0;
  }
  launch.plan = std::make_unique<LaunchWork>(launch, info, state, kernel, group);
}

}  // namespace tandem::cpu
