#include "compiler/rtl/pipeline/ports.hpp"

namespace tandem::rtl {
namespace {

using Kind = LogicField::Kind;

constexpr size_t max_streams = 16;
constexpr unsigned max_span = 4096;
constexpr unsigned max_scalar_bytes = 4096;
constexpr unsigned max_result_bytes = 1024;

// Reads this many work-items apart share a window. Further apart, a second stream is cheaper than registers.
constexpr unsigned max_gap_in_items = 32;

constexpr unsigned range_field_bytes = 8;

Kind field_kind(Input::Kind kind) {
  switch (kind) {
    case Input::Kind::global_offset: return Kind::global_offset;
    case Input::Kind::global_size: return Kind::global_size;
    case Input::Kind::local_size: return Kind::local_size;
    case Input::Kind::groups: return Kind::groups;
    case Input::Kind::value: return Kind::value;
    default: return Kind::buffer;
  }
}

bool follows(const LogicStream& stream, const Place& place) {
  return stream.argument == place.argument &&
         Pace{stream.stride, stream.from_launch, stream.shift} == place.pace;
}

LogicStream stream_from(const Place& place) {
  return {place.argument,    place.offset,           place.pace.stride,
          place.pace.stride, place.pace.from_launch, place.pace.shift};
}

// Each of these takes its inputs in the order of their places.

void add_to_streams(std::vector<LogicStream>& streams, const Input& input) {
  const Place& place = input.place;
  const int64_t end = place.offset + input.width / 8;
  const bool is_near =
      !streams.empty() && follows(streams.back(), place) && end - streams.back().offset <= max_span &&
      place.offset - streams.back().offset <= streams.back().span + max_gap_in_items * place.pace.stride;
  if (!is_near) streams.push_back(stream_from(place));
  streams.back().span = std::max<int64_t>(streams.back().span, end - streams.back().offset);
}

void add_to_fields(std::vector<LogicField>& fields, const Input& input, const KernelInfo& kernel) {
  const Place& place = input.place;
  LogicField field{field_kind(input.kind), place.argument, 0, range_field_bytes};
  if (field.kind == Kind::value) field.bytes = kernel.arguments[place.argument].size;
  if (field.kind == Kind::buffer)
    field = {field.kind, place.argument, place.offset, input.width / 8, 0, place.pace.shift};
  if (!fields.empty()) {
    LogicField& last = fields.back();
    if (last.kind == field.kind && last.argument == field.argument && last.shift == field.shift &&
        field.offset <= last.offset + last.bytes) {
      last.bytes = std::max<int64_t>(last.bytes, field.offset + field.bytes - last.offset);
      return;
    }
    field.at = llvm::alignTo(last.at + last.bytes, 4);
  }
  fields.push_back(field);
}

uint32_t total_bytes(const std::vector<LogicStream>& streams, const char* role) {
  if (streams.size() > max_streams) {
    throw Refusal("it needs " + std::to_string(streams.size()) + " " + role + " streams, and the shell has " +
                  std::to_string(max_streams));
  }
  uint32_t bytes = 0;
  for (const LogicStream& stream : streams) bytes += stream.span;
  return std::max(bytes, 1U);
}

uint32_t total_words(const std::vector<LogicField>& fields, unsigned max_bytes, const char* role) {
  const uint32_t bytes = fields.empty() ? 1 : fields.back().at + fields.back().bytes;
  if (bytes > max_bytes) {
    throw Refusal("it needs " + std::to_string(bytes) + " bytes of " + role + ", and the shell has " +
                  std::to_string(max_bytes));
  }
  return llvm::divideCeil(bytes, 4);
}

}  // namespace

LogicPorts lay_out_ports(const Dataflow& flow) {
  std::vector<Input> inputs;
  for (Bits node : reachable_from(flow.outputs())) {
    if (node->op == Op::input) inputs.push_back(flow.input_of(node));
  }
  LogicPorts ports;
  for (const Reduction& reduction : flow.reductions) {
    inputs.push_back({Input::Kind::buffer, reduction.value->width, reduction.place});
    const uint32_t at = ports.results.empty() ? 0 : ports.results.back().at + ports.results.back().bytes;
    ports.results.push_back({Kind::buffer, reduction.place.argument, reduction.place.offset,
                             reduction.value->width / 8, at, reduction.place.pace.shift});
  }
  std::ranges::sort(inputs, {}, [](const Input& input) { return std::pair(input.kind, input.place); });
  for (const Input& input : inputs) {
    if (input.is_steady()) {
      add_to_fields(ports.scalars, input, flow.kernel);
    } else if (input.kind == Input::Kind::buffer) {
      add_to_streams(ports.inputs, input);
    }
  }
  for (const Store& store : flow.stores) {
    if (ports.outputs.empty() || !follows(ports.outputs.back(), store.place)) {
      ports.outputs.push_back(stream_from(store.place));
    }
  }
  ports.input_bytes = total_bytes(ports.inputs, "input");
  ports.output_bytes = total_bytes(ports.outputs, "output");
  ports.scalar_words = total_words(ports.scalars, max_scalar_bytes, "arguments and tables from buffers");
  ports.result_words = total_words(ports.results, max_result_bytes, "atomic totals");
  return ports;
}

unsigned position_of(const LogicPorts& ports, const Input& input) {
  const Place& place = input.place;
  const auto holds = [&](int64_t offset, unsigned bytes) {
    return offset <= place.offset && place.offset + input.width / 8 <= offset + bytes;
  };
  for (const LogicField& field : ports.scalars) {
    if (input.is_steady() && field.kind == field_kind(input.kind) && field.argument == place.argument &&
        field.shift == place.pace.shift && holds(field.offset, field.bytes)) {
      return field.at + place.offset - field.offset;
    }
  }
  unsigned at = 0;
  for (const LogicStream& stream : ports.inputs) {
    if (follows(stream, place) && holds(stream.offset, stream.span)) return at + place.offset - stream.offset;
    at += stream.span;
  }
  throw std::logic_error("an input of the kernel has no place in its ports");
}

}  // namespace tandem::rtl
