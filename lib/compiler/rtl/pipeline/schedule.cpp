#include "compiler/rtl/pipeline/schedule.hpp"

namespace tandem::rtl {
namespace {

// Pipelines are delayed value by value, so their text grows with this product.
constexpr uint64_t max_registers = 1'000'000;

struct Moment {
  unsigned stage = 0;
  Picoseconds time = 0;

  auto operator<=>(const Moment&) const = default;
};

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

Schedule::Schedule(const Dataflow& flow)
    : nodes_(reachable_from(flow.outputs())), slots_(flow.graph().size()) {
  place(flow);
  for (Bits output : flow.outputs()) carry(output, {0, output->width}, stages_);
  uint64_t registers = 0;
  for (Bits node : llvm::reverse(nodes_)) {
    registers += slot(node).registers.size();
    if (registers > max_registers) throw Refusal("it needs far more registers than an XC7Z020 has");
    if (is_wiring(node->op)) continue;
    for (Bits operand : node->operands) carry(operand, {0, operand->width}, slot(node).stage);
  }
}

// Every cell goes as early as it can: after its operands in their stage if there is time, else in the next.
void Schedule::place(const Dataflow& flow) {
  std::vector<Moment> ready(slots_.size());
  for (Bits node : nodes_) {
    Slot& slot = slots_[node->id];
    slot.is_steady = node->op != Op::input || flow.input_of(node).is_steady();
    Moment start;
    for (Bits operand : node->operands) {
      start = std::max(start, ready[operand->id]);
      slot.is_steady = slot.is_steady && slots_[operand->id].is_steady;
    }
    const Picoseconds delay = delay_of(*node);
    if (delay > stage_budget) throw Refusal("an integer is too wide for one clock");
    if (start.time + delay > stage_budget) start = {start.stage + 1, 0};
    slot.stage = start.stage;
    ready[node->id] = is_block_ram(*node) ? Moment{start.stage + 1, block_ram_delay}
                                          : Moment{start.stage, start.time + delay};
    stages_ = std::max(stages_, ready[node->id].stage + 1);
    longest_ = std::max({longest_, start.time + delay, ready[node->id].time});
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

CellCounts Schedule::area() const {
  CellCounts total;
  for (Bits node : nodes_) {
    total.add(area_of(*node));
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
