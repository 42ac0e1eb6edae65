#include "devices/xillybus/launch.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "devices/xillybus/transfers.hpp"

namespace tandem::xillybus {
namespace {

int64_t shifted(int64_t offset, const std::optional<Shift>& shift, const Launch& launch) {
  if (!shift) return offset;
  uint32_t value = 0;
  std::memcpy(&value, &launch.values[launch.arguments[shift->argument].position], sizeof value);
  return static_cast<int32_t>(static_cast<uint32_t>(offset) + static_cast<uint32_t>(shift->scale) * value);
}

// Bytes that a launch may touch through one argument.
struct Footprint {
  size_t argument;
  bool written;
  const std::byte* start;  // in the host's copy, which every buffer has
  size_t size;

  bool overlaps(const Footprint& other) const {
    return start < other.start + other.size && other.start < start + size;
  }
};

std::vector<Footprint> footprints(const LogicKernel& kernel, const Launch& launch) {
  std::vector<Footprint> all;
  const auto add = [&](size_t argument, bool written, int64_t position, uint64_t bytes) {
    const Span& buffer = launch.arguments[argument].memory;
    const Clip clip(buffer, position, bytes);
    // Plain logic has no guards, so such a range is certainly a mistake.
    if (kernel.plain && clip.size != bytes) {
      fail(CL_INVALID_GLOBAL_WORK_SIZE, "the range reaches past the end of the argument " +
                                            kernel.info.arguments[argument].name + " of " + kernel.info.name);
    }
    if (clip.size) all.push_back({argument, written, buffer.host + clip.start, clip.size});
  };
  for (size_t argument = 0; const EngineArgument& use : kernel.engine.arguments) {
    const size_t size = launch.arguments[argument].memory.size;
    if (use.frames != 0) add(argument, false, 0, size);
    if (use.is_written) add(argument, true, 0, size);
    ++argument;
  }
  for (const bool written : {false, true}) {
    for (const StreamLayout& stream : written ? kernel.outputs : kernel.inputs) {
      add(stream.argument, written, stream_start(stream, launch),
          stream_bytes(stream, range_in_logic(kernel, launch.range)));
    }
    for (const Field& field : written ? kernel.results : kernel.scalars) {
      if (field.kind == Field::Kind::buffer)
        add(field.argument, written, field_start(field, launch), field.bytes);
    }
  }
  return all;
}

// A pipeline loads all of a work-item's bytes before it stores any.
void check_overlaps(const LogicKernel& kernel, const Launch& launch) {
  const std::vector<Footprint> all = footprints(kernel, launch);
  for (const Footprint& writer : all) {
    if (!writer.written) continue;
    const std::vector<size_t>& allowed = kernel.may_overlap[writer.argument];
    for (const Footprint& other : all) {
      if (other.argument == writer.argument || !writer.overlaps(other)) continue;
      const bool is_shifted = kernel.is_engine() && other.start != writer.start;
      if (!other.written && !is_shifted && std::ranges::find(allowed, other.argument) != allowed.end())
        continue;
      fail(CL_INVALID_KERNEL_ARGS, "in the logic, the arguments " +
                                       kernel.info.arguments[writer.argument].name + " and " +
                                       kernel.info.arguments[other.argument].name + " of " +
                                       kernel.info.name + " may not share memory: give each its own buffer");
    }
  }
}

}  // namespace

Range range_in_logic(const LogicKernel& kernel, Range range) {
  for (Size3* sizes : {&range.global, &range.local, &range.offset})
    put_first(*sizes, kernel.engine.lane_dimension);
  if (kernel.rows != Rows::one_by_one && kernel.rows != Rows::joined) return range;
  const auto bounded = [](uint64_t items) { return std::min(items, position_limit + 1); };
  for (size_t d = 1; d < 3; ++d) {
    if (kernel.rows == Rows::joined)
      range.global[0] = bounded(bounded(range.global[0]) * bounded(range.global[d]));
    range.global[d] = 1;
    range.offset[d] = 0;
    range.local[d] = std::min<size_t>(range.local[d], 1);
  }
  return range;
}

int64_t stream_start(const StreamLayout& layout, const Launch& launch) {
  const int64_t first_id = layout.from_launch ? 0 : launch.range.offset[0];
  return shifted(layout.offset, layout.shift, launch) + first_id * layout.stride;
}

int64_t field_start(const Field& field, const Launch& launch) {
  return shifted(field.offset, field.shift, launch);
}

uint64_t stream_bytes(const StreamLayout& layout, const Range& range) {
  return uint64_t{range.global[0] - 1} * layout.stride + layout.span;
}

size_t largest_group(const LogicKernel& kernel) {
  if (kernel.engine.groups != EngineGroups::cooperation) return max_group_size;
  return std::min<size_t>(std::bit_floor(kernel.engine.lanes * kernel.engine.seats), max_group_size);
}

Size3 group_size(const LogicKernel& kernel, const Range& range) {
  if (range.local[0] != 0) return range.local;
  size_t size = std::min({range.global[0], default_group_limit, largest_group(kernel)});
  while (range.global[0] % size != 0) --size;
  return {size, 1, 1};
}

uint64_t tiles_together(const LogicEngine& engine, const Size3& group) {
  return engine.groups == EngineGroups::cooperation
             ? (group[0] + engine.lanes - 1) / engine.lanes * group[1] * group[2]
             : 1;
}

void check_launch(const LogicKernel& kernel, const Launch& launch) {
  const Range range = range_in_logic(kernel, launch.range);
  if (tiles_together(kernel.engine, group_size(kernel, range)) > std::max(kernel.engine.seats, 1U)) {
    fail(CL_INVALID_WORK_GROUP_SIZE, "in the logic, a work-group of " + kernel.info.name + " has at most " +
                                         std::to_string(kernel.engine.seats) + " rows of " +
                                         std::to_string(kernel.engine.lanes) + " work-items");
  }
  require(kernel.rows == Rows::by_logic ||
              (range.global[1] == 1 && range.global[2] == 1 && range.offset[1] == 0 && range.offset[2] == 0),
          CL_INVALID_WORK_DIMENSION,
          "the logic that stands for this kernel runs over dimension 0 alone: make it anew with tandem-cc");
  for (size_t index = 0; index < kernel.engine.arguments.size(); ++index) {
    if (kernel.info.arguments[index].kind != ArgumentKind::local_pointer ||
        launch.arguments[index].size <= kernel.engine.local_argument_bytes)
      continue;
    fail(CL_OUT_OF_RESOURCES, "in the logic, a local argument of " + kernel.info.name + " has at most " +
                                  std::to_string(kernel.engine.local_argument_bytes) +
                                  " bytes: give tandem-cc more with --local-bytes");
  }

  uint64_t limit = kernel.id_limit;
  for (const auto* streams : {&kernel.inputs, &kernel.outputs}) {
    for (const StreamLayout& stream : *streams) limit = std::min(limit, position_limit / stream.stride);
  }
  for (size_t d = 0; d < 3; ++d) {
    if (range.global[d] <= limit && range.offset[d] <= limit - range.global[d]) continue;
    fail(CL_INVALID_GLOBAL_WORK_SIZE,
         "in the logic, the global ids of " + kernel.info.name + " must be below " + std::to_string(limit));
  }
  check_overlaps(kernel, launch);
}

void narrow_arguments(const LogicKernel& kernel, Launch& launch) {
  for (Argument& argument : launch.arguments) argument.read = argument.written = {.size = 0};
  for (const Footprint& footprint : footprints(kernel, launch)) {
    Argument& argument = launch.arguments[footprint.argument];
    Part& part = footprint.written ? argument.written : argument.read;
    const size_t start = footprint.start - argument.memory.host;
    const size_t end = std::max(start + footprint.size, part.offset + part.size);
    part.offset = part.size ? std::min(part.offset, start) : start;
    part.size = end - part.offset;
  }
}

}  // namespace tandem::xillybus
