#include "compiler/rtl/engine/blocks.hpp"

#include "compiler/rtl/engine/rows.hpp"
#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/pipeline/expand.hpp"

namespace tandem::rtl {
namespace {

// From a request to its answer, when nothing is in its way.
constexpr unsigned scratch_latency = 3;
constexpr unsigned cache_latency = 4;
constexpr unsigned atomic_latency = 8;
constexpr unsigned sharing_clocks = 2;  // beyond the unit's own
constexpr Picoseconds answer_delay = 1300;
constexpr Picoseconds write_setup = 600;

// What blocks ask of those before them, which are built later.
struct Requests {
  std::deque<Kept> kept;
  std::map<unsigned, std::vector<std::pair<Bits, Kept*>>> saves;  // by block
  std::map<unsigned, UnitUse> variable_writers;
  std::map<unsigned, UnitUse> variable_readers;
  std::vector<Bits> steady;
};

// Cheaper to compute again than to keep.
bool is_trivial(Bits node) {
  return (is_wiring(node->op) && node->op != Op::input) || is_not(node) ||
         (node->op == Op::add && node->operands[1]->is_constant());
}

unsigned telling_bits(Bits node) { return std::min(node->unsigned_bits(), node->signed_bits()); }

Bits restore(Bits narrow, Bits original) {
  return (narrow->width == original->unsigned_bits() ? zero_extend : sign_extend)(narrow, original->width);
}

class BlockBuilder {
 public:
  BlockBuilder(Circuit& circuit, Trace& trace, FloatModules& floats, Requests& requests, unsigned number,
               Sharing sharing, unsigned seat_bits)
      : circuit_(circuit),
        trace_(trace),
        floats_(floats),
        requests_(requests),
        number_(number),
        logic_(circuit.blocks[number]),
        graph_(logic_.graph),
        sharing_(std::move(sharing)),
        overlaps_(number < trace.blocks.size() && trace.blocks[number].starts_loop &&
                  trace.survey.loops.at(trace.blocks[number].loop).overlaps),
        is_deep_(seat_bits > shallow_seat_bits),
        seat_(input(logic_.prefix + "seat", seat_bits, false)) {}

  void build(const std::vector<EngineMemory>& memories) {
    for (const auto& [op, users] : sharing_) logic_.turns = std::max(logic_.turns, users);
    add_ports(memories);
    if (overlaps_) order_passes(memories);
    for (const auto& [value, kept] : requests_.saves[number_])
      kept->writer = write(low(copy(value), kept->width));
    for (const auto& [index, variable] : llvm::enumerate(trace_.variables)) {
      if (!variable.next || variable.last_block != number_) continue;
      const bool reads_here = trace_.block_of(variable.current) == number_;
      requests_.variable_writers[index] =
          write(copy(variable.next), reads_here ? copy(variable.current) : Bits());
      if (overlaps_) recurrences_.push_back({copy(variable.current)->parameter, effects_.back()->parameter});
    }
    const Bits again = trace_.blocks[number_].again;
    if (overlaps_) {
      logic_.repeats = effects_.emplace_back(graph_.unit(1, {copy(again)}, {1, write_setup}))->parameter;
      recurrences_.push_back({std::nullopt, *logic_.repeats});
    }
    finish({seat_, again ? copy(again) : graph_.constant(1, 0)}, false);
  }

  void build_steady() {
    std::vector<Bits> values;
    values.reserve(requests_.steady.size());
    for (Bits value : requests_.steady) values.push_back(low(copy(value), telling_bits(value)));
    finish(values, true);
  }

 private:
  void finish(std::vector<Bits> roots, bool registers_outputs) {
    const size_t outputs = roots.size();
    llvm::append_range(roots, effects_);
    roots = expand(roots, [](Bits input) { return input; });
    logic_.outputs.assign(roots.begin(), roots.begin() + outputs);
    logic_.schedule.emplace(
        Schedule::Job{logic_.outputs,
                      {roots.begin() + outputs, roots.end()},
                      [&](Bits input) { return logic_.inputs[input->parameter].is_steady; },
                      registers_outputs,
                      recurrences_});
    logic_.units.resize(graph_.size());
    for (Bits node : logic_.schedule->nodes()) {
      if (node->op == Op::unit) logic_.units[node->parameter] = node;
    }
    for (const auto& [unit, module] : sharers_) {
      if (!logic_.units[unit]) continue;
      const auto open = llvm::find_if(logic_.shared, [&](const SharedUnit& shared) {
        return shared.module == module && shared.users.size() < sharing_.at(module->op);
      });
      (open == logic_.shared.end() ? logic_.shared.emplace_back(module) : *open).users.push_back(unit);
    }
  }

  // Accesses that may meet keep their order from one pass to the next.
  void order_passes(const std::vector<EngineMemory>& memories) {
    const LoopFacts& facts = trace_.survey.loops.at(trace_.blocks[number_].loop);
    const auto is_here = [&](const Port& port) { return port.first().block == number_; };
    for (const EngineMemory& memory : memories) {
      if (facts.separate_objects.contains(trace_.survey.number_of(memory.object->value))) continue;
      for (const Port& store : llvm::make_filter_range(memory.writes, is_here)) {
        for (const Port& other : llvm::concat<const Port>(memory.reads, memory.writes)) {
          if (!is_here(other)) continue;
          recurrences_.push_back({circuit_.ports[&store].unit, circuit_.ports[&other].unit});
          recurrences_.push_back({circuit_.ports[&other].unit, circuit_.ports[&store].unit});
        }
      }
    }
  }

  Bits input(std::string wire, unsigned width, bool is_steady) {
    logic_.inputs.push_back({std::move(wire), is_steady});
    return graph_.input(logic_.inputs.size() - 1, width);
  }

  UnitUse use_of(Bits unit) const { return {&logic_, unit->parameter}; }

  Bits read(unsigned width) {
    return graph_.unit(width, {seat_}, {1, write_setup, 1, is_deep_ ? block_ram_delay : 0, true});
  }

  UnitUse write(Bits value, Bits after = {}) {
    llvm::SmallVector<Bits, 3> operands{seat_, value};
    if (after) operands.push_back(after);
    return use_of(effects_.emplace_back(graph_.unit(
        1, operands, {.wired = overlaps_ && after ? 3U : 2U, .setup = write_setup, .follows = true})));
  }

  Bits copy(Bits node) {
    if (const Bits known = copies_.lookup(node->id)) return known;
    const Bits result = make_copy(node);
    return copies_[node->id] = result;
  }

  Bits make_copy(Bits node) {
    if (node->is_constant()) return graph_.constant(node->value());
    const Source* source = node->op == Op::input ? &trace_.source_of(node) : nullptr;
    if (source && source->kind == Source::Kind::scalar) return input(source->wire, node->width, true);
    if (source && source->kind == Source::Kind::seat) return zero_extend(seat_, node->width);
    if (source && source->kind == Source::Kind::id) {
      const Bits value = read(node->width);
      requests_.kept.push_back({node->width, use_of(value), {}, source->wire});
      return value;
    }
    if (number_ < trace_.blocks.size() && !is_trivial(node)) {
      if (trace_.is_steady(node)) return steady_value(node);
      if (node->id < trace_.nodes && trace_.block_of(node) < number_) return kept_value(node);
    }
    if (source && source->kind == Source::Kind::first_pass) return input(logic_.prefix + "first", 1, false);
    if (source && source->kind == Source::Kind::variable) {
      const Bits value =
          overlaps_ ? graph_.unit(node->width, {seat_}, {.wired = 1, .is_late = true}) : read(node->width);
      requests_.variable_readers[source->index] = use_of(value);
      return value;
    }
    if (source) throw std::logic_error("an answer is used before its port is made");

    llvm::SmallVector<Bits, 3> operands;
    for (Bits operand : node->operands) operands.push_back(copy(operand));
    graph_.set_origin(node->origin);
    if (node->op == Op::table) return graph_.lookup(trace_.graph.table(node->parameter), operands.front());
    if (!FloatModules::is_float(node->op))
      return graph_.make(node->op, node->width, operands, node->parameter);
    if (sharing_.contains(node->op)) return take_turns(floats_.for_any_operands(*node), operands);
    const FloatModule& module = floats_.of(*node);
    llvm::SmallVector<Bits, 3> taken;
    for (const unsigned index : module.operands) taken.push_back(operands[index]);
    const Bits result = graph_.unit(node->width, taken, module.timing);
    logic_.floats.emplace_back(result->parameter, &module);
    return result;
  }

  // A full block moves on once in `turns` clocks, so the answer needs fewer stages than clocks.
  Bits take_turns(const FloatModule& module, llvm::SmallVector<Bits, 3> operands) {
    const unsigned latency = llvm::divideCeil(module.timing.latency + sharing_clocks, logic_.turns);
    operands.push_back(seat_);
    const Bits result = graph_.unit(32, operands, {module.timing.wired, stage_budget, latency, answer_delay});
    sharers_.emplace_back(result->parameter, &module);
    return result;
  }

  Bits steady_value(Bits node) {
    const size_t index = llvm::find(requests_.steady, node) - requests_.steady.begin();
    if (index == requests_.steady.size()) requests_.steady.push_back(node);
    return restore(input("steady" + std::to_string(index), telling_bits(node), true), node);
  }

  Bits kept_value(Bits node) {
    const Bits value = read(telling_bits(node));
    requests_.saves[trace_.block_of(node)].emplace_back(
        node, &requests_.kept.emplace_back(value->width, use_of(value)));
    return restore(value, node);
  }

  void add_ports(const std::vector<EngineMemory>& memories) {
    struct Entry {
      const EngineMemory* memory;
      const Port* port;
      bool is_tally;
    };
    std::map<unsigned, std::vector<Entry>> by_level;
    for (const EngineMemory& memory : memories) {
      for (const auto* ports : {&memory.reads, &memory.writes, &memory.atomics, &memory.tallies}) {
        for (const Port& port : *ports) {
          if (port.first().block == number_)
            by_level[port.first().level].push_back({&memory, &port, ports == &memory.tallies});
        }
      }
    }
    for (const auto& [level, entries] : by_level) {
      const std::vector<Bits> earlier = effects_;
      for (const auto& [memory, port, is_tally] : entries) add_port(*memory, *port, is_tally, earlier);
    }
  }

  void add_port(const EngineMemory& memory, const Port& port, bool is_tally, llvm::ArrayRef<Bits> earlier) {
    const Access& first = port.first();
    std::vector<Bits> enables;
    enables.reserve(port.parts.size());
    for (const Port::Part& part : port.parts) enables.push_back(copy(part.access->enable));
    Bits enable = any(concat(enables));
    const Bits address = copy(first.address) - port.parts.front().offset;
    if (is_tally || port.is_beyond_tally) {
      const Bits is_beyond = any(above(address, memory.tally_bits + 2));
      enable = enable & (is_tally ? ~is_beyond : is_beyond);
    }

    std::vector<Bits> operands{
        enable, low(address, memory.is_buffer() ? memory.address_bits : scratch_address_width)};
    operands.back() = zero_extend(operands.back(), offset_width);
    if (first.kind == Access::Kind::store) add_bytes(port, operands);
    if (memory.combiner_bits != 0) operands.push_back(combiner_key(memory, first.lane));
    if (first.kind == Access::Kind::atomic)
      operands.insert(operands.end(), {copy(first.value), copy(first.expected)});
    const bool has_answer = first.kind != Access::Kind::store && !is_tally;
    const unsigned latency = first.kind == Access::Kind::atomic ? atomic_latency
                             : memory.is_buffer()               ? cache_latency
                                                                : scratch_latency;
    const UnitTiming timing{static_cast<unsigned>(operands.size()), stage_budget, has_answer ? latency : 0,
                            has_answer ? answer_delay : 0};
    // The entry may change its mind about the tile in stage 0 while the block stands still.
    operands.push_back(seat_);
    if (llvm::any_of(port.parts, [](const Port::Part& part) { return part.access->is_ordered; }))
      llvm::append_range(operands, earlier);

    const Bits unit = effects_.emplace_back(graph_.unit(has_answer ? 8 * port.bytes : 1, operands, timing));
    circuit_.ports[&port] = use_of(unit);
    for (const auto& [access, offset] : port.parts) {
      if (!has_answer) break;
      copies_[access->answer->id] =
          access->clamped ? clamped_part(unit, first, *access) : slice(unit, 8 * offset, 8 * access->bytes);
    }
  }

  Bits combiner_key(const EngineMemory& memory, unsigned lane) {
    if (memory.object->successor == Object::Successor::next_row)
      return copy(low(trace_.first_id, most_key_bits)) + lane;
    const Bits seat = zero_extend(seat_, most_key_bits);
    return seat * like(seat, trace_.lanes) + lane;
  }

  // The window starts at the element of its first part.
  Bits clamped_part(Bits window, const Access& first, const Access& access) {
    const Clamp& clamp = *access.clamped;
    std::vector<Bits> places;
    for (unsigned step = 0; step <= clamp.shift - first.clamped->shift; ++step)
      places.push_back(slice(window, 8 * (step * clamp.element + clamp.within), 8 * access.bytes));
    const unsigned bits = llvm::Log2_32_Ceil(places.size());
    return bits == 0 ? places.front()
                     : pick(places, low(copy(clamp.index), bits) - low(copy(first.clamped->index), bits));
  }

  void add_bytes(const Port& port, std::vector<Bits>& operands) {
    std::vector<Bits> data(port.bytes, graph_.constant(8, 0));
    std::vector<Bits> enables(port.bytes, graph_.constant(1, 0));
    for (const auto& [access, offset] : port.parts) {
      const Bits enable = copy(access->enable);
      for (unsigned byte = 0; byte < access->bytes; ++byte) {
        const Bits value = slice(copy(access->value), 8 * byte, 8);
        Bits& taken = enables[offset + byte];
        data[offset + byte] = taken == like(taken, 0) ? value : select(enable, value, data[offset + byte]);
        taken = taken | enable;
      }
    }
    operands.insert(operands.end(), {concat(data), concat(enables)});
  }

  Circuit& circuit_;
  Trace& trace_;
  FloatModules& floats_;
  Requests& requests_;
  unsigned number_;
  BlockLogic& logic_;
  Graph& graph_;
  Sharing sharing_;
  bool overlaps_;
  bool is_deep_;
  Bits seat_;
  llvm::DenseMap<unsigned, Bits> copies_;  // by the id in the trace
  std::vector<Bits> effects_;
  std::vector<Schedule::Recurrence> recurrences_;
  std::vector<std::pair<unsigned, const FloatModule*>> sharers_;
};

}  // namespace

Bits UnitUse::node() const { return block->units[unit]; }
unsigned UnitUse::start() const { return block->schedule->slot(node()).start; }

void build_circuit(Circuit& circuit, Trace& trace, const std::vector<EngineMemory>& memories,
                   FloatModules& floats, llvm::ArrayRef<Sharing> sharing, unsigned seat_bits) {
  const unsigned count = trace.blocks.size();
  circuit = {};
  for (unsigned number = 0; number <= count; ++number) {
    circuit.blocks.emplace_back().prefix = number < count ? "b" + std::to_string(number) + "_" : "steady_";
  }
  Requests requests;
  if (const Bits share = row_share(trace, memories)) requests.steady.push_back(share);
  circuit.limits_rows = !requests.steady.empty();
  for (unsigned number = count; number-- > 0;)
    BlockBuilder(circuit, trace, floats, requests, number, sharing[number], seat_bits).build(memories);
  BlockBuilder(circuit, trace, floats, requests, count, {}, seat_bits).build_steady();

  for (const auto& [index, reader] : requests.variable_readers) {
    requests.kept.push_back({trace.variables[index].current->width, reader,
                             requests.variable_writers.at(index), "", reader.block->repeats.has_value()});
  }
  std::map<std::tuple<std::string, unsigned, std::string, unsigned, bool>, std::vector<Kept>> tables;
  for (const Kept& kept : requests.kept) {
    if (!kept.reader.node()) continue;
    const bool is_id = !kept.id.empty();
    tables[{kept.reader.block->prefix, kept.reader.start(), is_id ? "" : kept.writer.block->prefix,
            is_id ? 0 : kept.writer.start(), kept.is_register}]
        .push_back(kept);
  }
  for (auto& [key, table] : tables) circuit.tables.push_back(std::move(table));
}

}  // namespace tandem::rtl
