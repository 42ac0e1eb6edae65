#include "devices/cpu/launch.hpp"

#include <algorithm>

#include "binary/use_abi.hpp"
#include "core/group_limit.hpp"
#include "core/platform.hpp"
#include "devices/common/printf.hpp"
#include "devices/common/variant.hpp"
#include "devices/cpu/caller.hpp"
#include "devices/cpu/host_calls.hpp"
#include "devices/cpu/machine.hpp"
#include "devices/cpu/private_sums.hpp"
#include "devices/cpu/tuning/referee.hpp"

namespace tandem::cpu {
namespace {

constexpr uint64_t brief_nanoseconds = 10'000;

uint64_t hash_of(const std::vector<std::byte>& values) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(values.data()), values.size()});
}

// The largest steps of the two, which are powers of two.
Step common_step(const Contestants& contestants) {
  Step step = contestants.usual->kernel->code.step;
  for (size_t d = 0; contestants.rival && d < 3; ++d)
    step[d] = std::max(step[d], contestants.rival->kernel->code.step[d]);
  return step;
}

void note_huge_arguments(Variant& variant, const Launch& launch, const DeviceTraits& traits) {
  constexpr uint64_t least_items = 1 << 16;
  constexpr uint64_t units_per_cache = 16;  // on the processors that have several
  constexpr uint64_t most_bytes_per_item = 64;
  const Size3& global = launch.range.global;
  const uint64_t items = uint64_t{global[0]} * global[1] * global[2];
  if (!is_full_build || items < least_items) return;
  const uint64_t least = shared_cache_bytes() * divide_up(traits.compute_units, units_per_cache);
  for (uint32_t i = 0; i < launch.arguments.size(); ++i) {
    const uint64_t bytes = launch.arguments[i].memory.size;
    if (least > 0 && bytes >= least && bytes / most_bytes_per_item <= items)
      variant.known_words.push_back(huge_argument(i));
  }
}

void note_thin_range(Variant& variant, const Size3& global) {
  constexpr size_t most_width = 4;
  constexpr size_t least_length = 64;
  if (!is_full_build || global[0] > most_width) return;
  const uint32_t first = global[1] > most_width ? 1 : 2;
  if (global[first] >= least_length) variant.known_words.push_back(thin_before(first));
}

// So are programs for CPUs written: a work-item for each core, which loops over its share.
void note_few_items(Variant& variant, const Size3& global, const DeviceTraits& traits) {
  constexpr uint64_t most_per_unit = 3;
  if (is_full_build && uint64_t{global[0]} * global[1] * global[2] <= most_per_unit * traits.compute_units)
    variant.known_words.push_back(few_items);
}

class LaunchWork final : public Work {
 public:
  LaunchWork(const Launch& launch, const KernelInfo& info, LaunchableProgram::KernelState& state,
             const LoadedKernel& kernel, const Size3& group)
      : call_{launch, info, state.offsets},
        state_(state),
        kernel_(kernel),
        group_(group),
        most_steps_(prove_steps()),
        values_hash_(most_steps_ > tiny_steps ? hash_of(launch.values) : 0),
        tuner_(is_full_build && most_steps_ > tiny_steps && !is_watched() ? &state.tuner_for(kernel, launch)
                                                                          : nullptr) {}

  uint64_t divide(unsigned threads) override {
    if (kernel_.code.assumes.checked) faults_ = std::make_unique<Faults>(call_.info, call_.launch);
    threads_ = threads;
    if (threads == 1 && most_steps_ <= tiny_steps && kernel_.code.ignores_groups) {
      tiling_ = {call_.launch.range.global, call_.launch.range.global, {1, 1, 1}};
      return 1;
    }
    if (!is_tuned()) return tile(kernel_.code.step, kernel_, usual_strip_width(kernel_));
    chosen_ = tuner_->choose(call_.launch);
    // Groups that each have a compute unit may count on running side by side.
    const bool may_run_alone =
        kernel_.code.ignores_groups || tile_into_groups(call_.launch.range.global, group_).units() > threads;
    const uint64_t earlier_launches = tuner_->count_launch(may_run_alone ? threads : 1);
    // In the order usual, rival, rival, usual, so that a trend favours neither.
    is_rivals_turn_ = chosen_.take_whole_launches() && ((earlier_launches + 1) & 2) != 0;
    const Candidate& candidate = *(is_rivals_turn_ ? chosen_.rival : chosen_.usual);
    if (candidate.runs_alone && may_run_alone) threads_ = 1;
    started_ = 0;
    return tile(common_step(chosen_), *candidate.kernel, candidate.strip_width);
  }

  bool runs_alone() const override { return threads_ == 1; }

  uint64_t most_steps() const override { return most_steps_; }

  bool seems_brief() const override {
    if (calls_host()) return false;  // it needs its stand-in
    return most_steps_ <= tiny_steps ||
           state_.cost.predict(items(), values_hash_).value_or(UINT64_MAX) <= brief_nanoseconds;
  }

  void run(Batches& batches) override {
    if (!is_tuned()) return with_stack(kernel_.code.stack_bytes, [&] { run_plainly(batches); });
    if (uint64_t none = 0; chosen_.take_whole_launches()) started_.compare_exchange_strong(none, now());
    const uint64_t expected = kernel_.sums ? expected_nanoseconds() : 0;
    Stint stint{PrivateSums(call_), kernel_.sums ? now() - expected : 0};
    Referee::Terms terms = terms_for(chosen_);
    while (!run_refereed(batches, terms, stint)) {
      const Contestants later = tuner_->choose(call_.launch);
      // Code whose steps the tiles would cut must wait for the next launch.
      terms = fits(common_step(later)) ? terms_for(later)
                                       : Referee::Terms{later, terms.usual, nullptr, terms.granule};
    }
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
    if (!is_tuned() || !chosen_.take_whole_launches()) return;
    const Timing timing{now() - started_, items()};
    tuner_->compare(chosen_, is_rivals_turn_ ? Timings{.rival = timing} : Timings{.usual = timing});
  }

 private:
  // One thread's part in a run.
  struct Stint {
    PrivateSums sums;
    uint64_t origin;  // its start, less the time that it is expected to take
  };

  // For one thread. An atomic addition takes some nanoseconds.
  uint64_t expected_nanoseconds() const {
    return std::max(state_.cost.predict(items(), values_hash_).value_or(0),
                    std::min<uint64_t>(items(), UINT32_MAX)) /
           threads_;
  }

  bool is_tuned() const { return is_full_build && tuner_; }
  bool calls_host() const { return is_full_build && kernel_.calls_host; }
  // What it does shows while it runs, and may block.
  bool is_watched() const { return kernel_.prints || calls_host() || kernel_.code.assumes.checked; }

  uint64_t items() const {
    const Size3& global = call_.launch.range.global;
    return uint64_t{global[0]} * global[1] * global[2];
  }

  uint64_t tile(const Step& step, const LoadedKernel& kernel, size_t strip_width) {
    const Size3& global = call_.launch.range.global;
    tiling_ = kernel_.code.ignores_groups
                  ? tile_into_boxes(global, step, lane_dimension(kernel.code.step), strip_width, threads_)
                  : tile_into_groups(global, group_);
    return tiling_.units();
  }

  uint64_t prove_steps() const {
    constexpr size_t largest_block = 1024;
    if (!kernel_.bound || is_watched() || call_.offsets.back() > largest_block) return UINT64_MAX;
    alignas(memory_alignment) std::byte block[largest_block];
    call_.write_arguments(block, kernel_.code.local_bytes);
    const Size3& global = call_.launch.range.global;
    const WorkGroup group = group_[0] ? call_.whole_range(group_, tile_into_groups(global, group_).count)
                                      : call_.whole_range({1, 1, 1}, global);
    uint64_t steps = std::max<uint64_t>(kernel_.bound(block, &group), 1);
    return __builtin_mul_overflow(steps, items(), &steps) ? UINT64_MAX : steps;
  }

  template <class Body>
  static void with_stack(uint64_t bytes, Body body) {
    stack_has_room(bytes) ? body() : run_on_larger_stack(bytes, body);
  }

  void run_plainly(Batches& batches) const {
    Caller caller(call_, tiling_, kernel_.code.ignores_groups, kernel_.code, kernel_.code, faults_.get());
    PrivateSums sums(call_);
    if (kernel_.sums && !is_watched()) sums.lend(caller, kernel_, kernel_, expected_nanoseconds());
    const KernelFloatMode mode(kernel_.code.flushes_denormals);
    while (const auto batch = batches.next()) {
      if (is_full_build && calls_host()) {
        host_calls_.serve([&] { caller.run(*batch, kernel_.entry); });
      } else {
        caller.run(*batch, kernel_.entry);
      }
      if (faults_) faults_->require_none();
    }
  }

  bool fits(const Step& step) const {
    return !kernel_.code.ignores_groups ||
           std::ranges::all_of(std::span(tiling_.order).subspan(1), [&](unsigned d) {
             return tiling_.count[d] == 1 ? tiling_.tile[d] >= std::min<size_t>(step[d], tiling_.global[d])
                                          : tiling_.tile[d] % step[d] == 0;
           });
  }

  Referee::Terms terms_for(const Contestants& chosen) const {
    const Size3& tile = tiling_.tile;
    const unsigned inner = tiling_.order[0];
    const uint64_t steps =
        kernel_.code.ignores_groups ? divide_up(common_step(chosen)[inner], tile[inner]) : 1;
    const uint64_t granule = std::min(steps, divide_up(tiling_.units(), threads_));
    return {.chosen = chosen,
            .usual = chosen.usual->kernel,
            .rival = chosen.rival && !chosen.take_whole_launches() ? chosen.rival->kernel : nullptr,
            .granule = granule,
            .unit_items = uint64_t{tile[0]} * tile[1] * tile[2],
            .has_few_units = tiling_.units() < 4 * granule * threads_};
  }

  // False if the terms have changed before the end.
  bool run_refereed(Batches& batches, const Referee::Terms& terms, Stint& stint) const {
    const KernelCode& code = terms.usual->code;
    const KernelCode& other = terms.rival ? terms.rival->code : code;
    Referee referee(*tuner_, call_.launch, terms, batches);
    with_stack(std::max(code.stack_bytes, other.stack_bytes), [&] {
      Caller caller(call_, tiling_, kernel_.code.ignores_groups, code, other, nullptr);
      const KernelFloatMode mode(code.flushes_denormals);
      uint64_t next_copy = kernel_.sums ? 0 : UINT64_MAX;
      while (const auto heat = referee.next()) {
        if (const uint64_t time = referee.time() - stint.origin; time >= next_copy)
          next_copy = stint.sums.lend(caller, *terms.usual, terms.rival ? *terms.rival : *terms.usual, time);
        caller.run(heat->batch, heat->kernel->entry);
      }
    });
    std::atomic_thread_fence(std::memory_order_seq_cst);  // for streaming stores
    return referee.is_done();
  }

  const Call call_;
  LaunchableProgram::KernelState& state_;
  const LoadedKernel& kernel_;
  const Size3 group_;
  const uint64_t most_steps_;
  const uint64_t values_hash_;
  Tuner* const tuner_;  // null for a launch that is not worth timing
  std::unique_ptr<Faults> faults_;
  HostCalls host_calls_;

  // Of the run under way.
  unsigned threads_ = 1;
  Tiling tiling_;
  Contestants chosen_{};
  bool is_rivals_turn_ = false;
  std::atomic<uint64_t> started_{0};
};

}  // namespace

struct LaunchableProgram::TunerLink {
  Tuner tuner;
  TunerLink* next;
};

LaunchableProgram::KernelState::~KernelState() {
  for (TunerLink* each = tuners; is_full_build && each;) delete std::exchange(each, each->next);
}

// Two threads may each add one for the same code. The later is then found first.
Tuner& LaunchableProgram::KernelState::tuner_for(const LoadedKernel& kernel, const Launch& launch) {
  for (TunerLink* each = tuners; each; each = each->next)
    if (&each->tuner.first() == &kernel) return each->tuner;
  auto* added = new TunerLink{{kernel, launch, offsets}, tuners};
  while (!tuners.compare_exchange_weak(added->next, added)) continue;
  return added->tuner;
}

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
  Variant variant = variant_of(info, state.offsets, launch, group);
  if (is_full_build) add_partial_facts(variant, launch);
  if (variant.disjoint) note_huge_arguments(variant, launch, traits);
  if (variant.has_small_ids()) {
    if (!state.only_streams.load(std::memory_order_relaxed))
      note_few_items(variant, launch.range.global, traits);
    if (!variant.knows(few_items)) note_thin_range(variant, launch.range.global);
  }
  const LoadedKernel& kernel = program.code(launch.kernel, variant);
  state.only_streams.store(kernel.only_streams, std::memory_order_relaxed);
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
