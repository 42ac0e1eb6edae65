#include "compiler/rtl/pipeline/schedule.hpp"

#include <map>

#include "compiler/rtl/refusal.hpp"

namespace tandem::rtl {
namespace {

// Pipelines are delayed value by value, so their text grows with this product.
constexpr uint64_t max_registers = 1'000'000;

struct Moment {
  unsigned stage = 0;
  Picoseconds time = 0;

  auto operator<=>(const Moment&) const = default;
};

llvm::ArrayRef<Bits> wired_operands(Bits node) {
  const llvm::ArrayRef<Bits> all = node->operands;
  return node->op == Op::unit ? all.take_front(node->graph->timing(node->parameter).wired) : all;
}

}  // namespace

void trace_wiring(Bits value, BitSpan bits, llvm::function_ref<void(Bits, BitSpan, unsigned)> visit) {
  if (value->op == Op::slice) {
    trace_wiring(value->operands[0], {value->parameter + bits.lowest, value->parameter + bits.end}, visit);
  } else if (value->op == Op::concat || value->op == Op::sign_extend) {
    unsigned start = 0;
    for (Bits part : value->operands) {
      const unsigned from = std::max(bits.lowest, start);
      const unsigned to = std::min(bits.end, start + part->width);
      if (from < to) trace_wiring(part, {from - start, to - start}, visit);
      start += part->width;
    }
    if (bits.end <= start) return;
    const unsigned copies = bits.end - std::max(bits.lowest, start);
    trace_wiring(value->operands[0], {start - 1, start},
                 [&](Bits source, BitSpan sign, unsigned) { visit(source, sign, copies); });
  } else {
    visit(value, bits, 1);
  }
}

Schedule::Schedule(const Job& job) {
  std::vector<Bits> roots = job.outputs;
  llvm::append_range(roots, job.effects);
  nodes_ = reachable_from(roots);
  if (!nodes_.empty()) slots_.resize(nodes_.back()->id + 1);
  place(job, std::vector<unsigned>(slots_.size()));
  if (!job.recurrences.empty()) {
    interval_ = stages_;
    for (unsigned too_short = 0; too_short + 1 < interval_;) {
      const unsigned middle = (too_short + interval_) / 2;
      (overlap(job, middle) ? interval_ : too_short) = middle;
    }
    overlap(job, interval_);
  } else {
    delay_early_work(job);
  }
  delay_late_units(job);
  for (Bits output : job.outputs) carry(output, {0, output->width}, latency_);
  uint64_t registers = 0;
  for (Bits node : llvm::reverse(nodes_)) {
    registers += slot(node).registers.size();
    if (registers > max_registers) throw Refusal("it needs far more registers than an XC7Z020 has");
    if (is_wiring(node->op)) continue;
    for (Bits operand : wired_operands(node)) carry(operand, {0, operand->width}, slot(node).start);
  }
}

// Every cell goes as early as it can: after its operands in their stage if there is time, else in the next.
void Schedule::place(const Job& job, llvm::ArrayRef<unsigned> earliest) {
  stages_ = 1;
  longest_ = output_delay_ = 0;
  std::vector<Moment> ready(slots_.size());
  for (Bits node : nodes_) {
    const bool is_unit = node->op == Op::unit;
    Slot& slot = slots_[node->id];
    slot.is_steady = !is_unit && (node->op != Op::input || job.is_steady(node));
    Moment start{earliest[node->id]};
    for (Bits operand : wired_operands(node)) {
      start = std::max(start, ready[operand->id]);
      slot.is_steady = slot.is_steady && slots_[operand->id].is_steady;
    }
    for (Bits earlier : llvm::drop_begin(node->operands, wired_operands(node).size())) {
      start = std::max(start, {slots_[earlier->id].stage + 1, 0});
    }
    const UnitTiming unit = is_unit ? node->graph->timing(node->parameter) : UnitTiming();
    const Picoseconds delay = is_unit ? unit.setup : delay_of(*node);
    if (delay > stage_budget) throw Refusal("an integer is too wide for one clock");
    if (start.time + delay > stage_budget) start = {start.stage + 1, 0};
    slot.start = start.stage;
    slot.stage = start.stage + unit.latency;
    ready[node->id] = is_block_ram(*node) ? Moment{start.stage + 1, block_ram_delay}
                                          : Moment{slot.stage, is_unit ? unit.delay : start.time + delay};
    stages_ = std::max(stages_, ready[node->id].stage + 1);
    longest_ = std::max({longest_, start.time + delay, ready[node->id].time});
  }
  latency_ = job.registers_outputs ? stages_ : stages_ - 1;
  for (Bits output : job.outputs) {
    if (ready[output->id].stage == latency_) output_delay_ = std::max(output_delay_, ready[output->id].time);
  }
}

// Puts off the units that would come too early, until none does. Around a cycle that is too long, that never
// ends.
bool Schedule::overlap(const Job& job, unsigned interval) {
  std::map<unsigned, unsigned> ids;  // by unit
  for (Bits node : nodes_) {
    if (node->op == Op::unit) ids[node->parameter] = node->id;
  }
  std::vector<unsigned> earliest(slots_.size());
  for (size_t round = 0; round <= std::min(job.recurrences.size(), ids.size()) + 1; ++round) {
    place(job, earliest);
    bool is_settled = true;
    for (const auto& [early, late] : job.recurrences) {
      if (early && !ids.contains(*early)) continue;
      const unsigned end = slots_[ids.at(late)].start + 1;
      if (end <= interval + (early ? slots_[ids[*early]].start : 0)) continue;
      if (!early) return false;
      earliest[ids[*early]] = std::max(earliest[ids[*early]], end - interval);
      is_settled = false;
    }
    if (is_settled) return true;
  }
  return false;
}

// Work on nothing but late units would be done at once, and then wait in registers for what it is joined
// with.
void Schedule::delay_early_work(const Job& job) {
  const auto timing = [](Bits node) {
    return node->op == Op::unit ? node->graph->timing(node->parameter) : UnitTiming();
  };
  if (llvm::none_of(nodes_, [&](Bits node) { return timing(node).is_late; })) return;
  std::vector<bool> is_free(slots_.size());
  for (Bits node : nodes_) {
    is_free[node->id] = (node->op != Op::unit || timing(node).is_late || timing(node).follows) &&
                        llvm::all_of(node->operands, [&](Bits operand) { return is_free[operand->id]; });
  }
  std::vector<unsigned> latest(slots_.size(), UINT_MAX);  // stage for its result
  std::vector<unsigned> earliest(slots_.size());
  for (Bits node : llvm::reverse(nodes_)) {
    const Slot& own = slot(node);
    if (is_free[node->id] && latest[node->id] == UINT_MAX) continue;
    const unsigned start = is_free[node->id] ? latest[node->id] - (own.stage - own.start) : own.start;
    if (timing(node).is_late) earliest[node->id] = start;
    for (Bits operand : node->operands) {
      const unsigned margin = !is_wiring(node->op) && slot(operand).stage < own.start;
      latest[operand->id] = std::min(latest[operand->id], start - margin);
    }
  }
  const unsigned before = stages_;
  place(job, earliest);
  if (stages_ > before) place(job, std::vector<unsigned>(slots_.size()));
}

void Schedule::delay_late_units(const Job& job) {
  std::vector<unsigned> needed(slots_.size(), UINT_MAX);
  for (Bits output : job.outputs) needed[output->id] = stages_ - 1;
  for (Bits node : llvm::reverse(nodes_)) {
    Slot& slot = slots_[node->id];
    if (node->op == Op::unit) {
      const UnitTiming& unit = node->graph->timing(node->parameter);
      // Its users may have left it no time in their stage.
      if (const unsigned margin = unit.delay != 0; unit.is_late && needed[node->id] > slot.stage + margin) {
        slot.stage = std::min(needed[node->id], stages_) - margin;
        slot.start = slot.stage - unit.latency;
      }
    }
    const unsigned stage = is_wiring(node->op) ? needed[node->id] : slot.start;
    for (Bits operand : node->operands) needed[operand->id] = std::min(needed[operand->id], stage);
  }
}

unsigned Schedule::source_stage(Bits node, unsigned stage) const {
  if (!slot(node).is_steady) return stage;
  return node->op == Op::input ? 0 : std::min(stage, slot(node).stage + 1);
}

void Schedule::carry(Bits value, BitSpan bits, unsigned stage) {
  trace_wiring(value, bits, [&](Bits source, BitSpan piece, unsigned) {
    if (source->is_constant()) return;
    Slot& slot = slots_[source->id];
    const size_t length = source_stage(source, stage) - slot.stage;
    if (slot.registers.size() < length) slot.registers.resize(length);
    for (BitSpan& held : llvm::reverse(llvm::MutableArrayRef(slot.registers).take_front(length))) {
      const BitSpan wider{std::min(held.lowest, piece.lowest), std::max(held.end, piece.end)};
      if (wider == held) break;
      held = wider;
    }
  });
}

CellCounts Schedule::area(llvm::function_ref<CellCounts(Bits)> cells_of) const {
  CellCounts total;
  for (Bits node : nodes_) {
    total.add(cells_of(node));
    // Each narrowing ends the delay lines of some bits.
    const std::vector<BitSpan>& registers = slot(node).registers;
    for (size_t i = 0; i < registers.size(); ++i) {
      const unsigned going_on = i + 1 < registers.size() ? registers[i + 1].width() : 0;
      total.add(area_of_delay_line(registers[i].width() - going_on, i + 1));
    }
  }
  return total;
}

}  // namespace tandem::rtl
