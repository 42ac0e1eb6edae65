// What the tool and the user are told of an engine.
#include "compiler/rtl/engine/verilog.hpp"

namespace tandem::rtl {
namespace {

std::string counted(uint64_t count, const std::string& what) {
  return std::to_string(count) + " " + what + (count == 1 ? "" : "s");
}

std::string named(const EngineMemory& memory) {
  return memory.object->kind == Object::Kind::private_array ? memory.object->name
                                                            : "'" + memory.object->name + "'";
}

std::string describe_loop(const Engine& engine, const llvm::Loop& loop) {
  const Trace& trace = *engine.trace;
  const unsigned copies = trace.copies.at(&loop);
  const std::string start = "  loop at " + describe(trace.survey.loops.at(&loop).line) + ": ";
  std::pair<double, const EngineMemory*> worst{0, nullptr};
  double round_trip = 0;
  unsigned recurrence = 0;
  for (const auto& [number, block] : llvm::enumerate(trace.blocks)) {
    if (block.loop != &loop) continue;
    if (const auto interval = engine.interval(number); interval.first > worst.first) worst = interval;
    const BlockLogic& logic = engine.circuit.blocks[number];
    round_trip += logic.repeats ? 0 : logic.schedule->stages() + 2;
    if (logic.repeats) recurrence = logic.schedule->interval();
  }
  if (worst.first == 0) return start + "unrolled\n";
  const double by_seats = round_trip / (trace.survey.is_single_item ? 1 : 1 << engine.seat_bits);
  const std::string limit =
      by_seats > worst.first
          ? "the " + counted(round_trip, "clock") + " that a pass takes, with too few work-items to overlap"
      : recurrence > worst.first ? "what each pass needs of the one before"
      : worst.second             ? "the ports of " + named(*worst.second)
      : worst.first > 1          ? "shared float units"
                                 : "nothing";
  return llvm::formatv("{0}interval {1:f1}, for {2} of {3}; limited by {4}\n", start,
                       std::max<double>({worst.first, by_seats, 1.0 * recurrence}),
                       counted(copies, "iteration"), counted(trace.lanes, "work-item"), limit);
}

std::string describe_memory(const Engine& engine, const EngineMemory& memory) {
  std::string text = "  " + named(memory) + ": ";
  if (memory.combiner_bits != 0) {
    return text + "stores are joined into runs, for " +
           counted(1U << engine.combiner_shape(memory).first, "row") + " at once\n";
  }
  if (memory.read_ports() == 0) return text + "stores go to the host\n";
  if (!memory.tallies.empty())
    return text + "additions are collected in " + counted(memory.tally_copies, "table") + "\n";
  text += memory.is_buffer() ? "a cache of " + std::to_string(memory.frames) + " KiB"
                             : counted(uint64_t{1} << engine.address_bits(memory), "byte");
  if (const unsigned parts = engine.trace->parts_of(*memory.object); parts > 1)
    text += " in each of " + counted(parts, "part");
  return text + ", " + counted(memory.copies, "window") + " of " + counted(memory.window, "byte") +
         " a clock\n";
}

std::string report_of(const Engine& engine) {
  const Trace& trace = *engine.trace;
  const bool waits_for_link = engine.clocks_per_item <= 1.05 * trace.survey.link_bytes / 4;
  const unsigned dimension = trace.survey.lane_dimension;
  std::string text = counted(trace.lanes, "lane") +
                     (dimension ? " along dimension " + std::to_string(dimension) : "") + ", " +
                     counted(engine.seats(), "tile") + " under way" +
                     (waits_for_link ? "; as fast as the link, so a CPU may well be faster\n" : "\n");
  for (const llvm::Loop* loop : trace.survey.flow.loops().getLoopsInPreorder()) {
    if (trace.copies.contains(loop)) text += describe_loop(engine, *loop);
  }
  size_t units = 0;
  size_t users = 0;
  for (const BlockLogic& block : engine.circuit.blocks) {
    units += block.shared.size();
    for (const SharedUnit& shared : block.shared) users += shared.users.size();
  }
  if (units != 0)
    text += "  " + counted(users, "float operation") + " share " + counted(units, "unit") + "\n";
  for (const EngineMemory& memory : engine.memories) {
    const std::string line = describe_memory(engine, memory);
    if (!text.ends_with(line)) text += line;
  }
  return text;
}

}  // namespace

LogicPipeline describe_engine(const Engine& engine, const std::string& module_name) {
  const Survey& survey = engine.trace->survey;
  LogicPipeline logic{.source_line = engine.trace->origins[0].text(),
                      .verilog = EnginePrinter(engine).print(module_name),
                      .ports = {.scalar_words = survey.positions.back() / 4},
                      .may_overlap = survey.may_overlap,
                      .estimate = engine.cells,
                      .engine = {engine.trace->lanes,
                                 engine.seats(),
                                 std::min(1U << engine.slot_bits, engine.seats()),
                                 survey.groups,
                                 {},
                                 report_of(engine)}};
  logic.engine.local_argument_bytes = survey.local_argument_bytes;
  logic.engine.lane_dimension = survey.lane_dimension;
  if (llvm::any_of(engine.trace->accesses, [](const Access& access) { return access.clamped.has_value(); }))
    logic.engine.id_limit -= id_margin;
  Picoseconds longest = 0;
  for (const BlockLogic& block : engine.circuit.blocks) {
    logic.stages += block.schedule->stages();
    longest = std::max(longest, block.schedule->longest_stage());
  }
  logic.longest_stage_ns = (longest + register_delay) / 1000.0;
  for (const uint32_t at : llvm::drop_end(survey.positions)) logic.engine.arguments.push_back({at});
  for (const EngineMemory& memory : engine.memories) {
    if (!memory.is_buffer()) continue;
    EngineArgument& argument = logic.engine.arguments[memory.object->argument()];
    argument.is_written |= memory.write_ports() != 0;
    if (memory.frames == 0) continue;
    argument.frames = memory.frames;
    argument.pages = memory.address_bits < offset_width ? (1U << memory.address_bits) / logic_page_bytes : 0;
  }
  return logic;
}

}  // namespace tandem::rtl
