#include "compiler/rtl/engine/rows.hpp"

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

constexpr unsigned most_nested_products = 4;
constexpr unsigned bytes_in_use = logic_page_bytes * 5 / 2;  // of a long row
constexpr unsigned streaming_bits =
    2;  // a row that is walked only once counts four times, for those that come ahead

// What the value gains from one work-item to the next, as far as sums and products show.
Bits pitch_of(Trace& trace, LinearForms& forms, Bits value, unsigned depth) {
  Bits pitch = trace.graph.constant(offset_width, 0);
  for (const auto& [atom, factor] : forms.of(value, offset_width).terms) {
    const auto add = [&](Bits part) { pitch = pitch + part * like(part, factor); };
    const auto& operands = atom->operands;
    if (atom == trace.first_id) {
      add(like(pitch, 1));
    } else if (depth == most_nested_products) {
      continue;
    } else if (atom->op == Op::multiply && trace.is_steady(operands[0]) != trace.is_steady(operands[1])) {
      const unsigned steady = trace.is_steady(operands[1]);
      add(pitch_of(trace, forms, operands[1 - steady], depth + 1) *
          zero_extend(operands[steady], offset_width));
    } else if (atom->op == Op::select && operands[0]->op == Op::input &&
               trace.source_of(operands[0]).kind == Source::Kind::first_pass) {
      add(pitch_of(trace, forms, operands[1], depth + 1));
    }
  }
  return pitch;
}

// None unless a loop reads the memory in rows.
Bits row_bytes(Trace& trace, const EngineMemory& memory) {
  LinearForms forms;
  for (const Port& port : memory.reads) {
    if (!trace.blocks[port.first().block].loop) continue;
    const Bits bytes = magnitude(pitch_of(trace, forms, port.first().address, 0));
    if (bytes->is_constant() && bytes->value().ule(largest_element)) continue;
    const unsigned ahead = memory.object->reuse == Object::Reuse::row_for_each_item ? streaming_bits : 0;
    return zero_extend(make(Op::min_unsigned, bytes, like(bytes, bytes_in_use >> ahead)), row_share_width)
           << ahead;
  }
  return {};
}

}  // namespace

Bits row_share(Trace& trace, const std::vector<EngineMemory>& memories) {
  if (trace.survey.groups != EngineGroups::none || trace.survey.may_wait) return {};
  Bits most;
  for (const EngineMemory& memory : memories) {
    const bool may_evict = uint64_t{memory.frames} * logic_page_bytes >> memory.address_bits == 0;
    const Bits bytes = memory.frames != 0 && may_evict ? row_bytes(trace, memory) : Bits();
    if (!bytes) continue;
    const Bits share = bytes << llvm::Log2_32(most_frames / memory.frames);
    most = most ? make(Op::max_unsigned, most, share) : share;
  }
  return most;
}

// The rest is for the pages that come ahead.
unsigned room_for_rows(const Trace& trace) { return most_frames * logic_page_bytes * 5 / 8 / trace.lanes; }

}  // namespace tandem::rtl
