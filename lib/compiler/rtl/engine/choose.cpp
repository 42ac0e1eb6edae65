// Tries lanes and unrolling, and rates each engine by a model of its busiest part.
#include <cmath>

#include "compiler/rtl/engine/engine.hpp"
#include "compiler/rtl/engine/estimate.hpp"

namespace tandem::rtl {
namespace {

using llvm::divideCeil;
using llvm::Log2_64_Ceil;

constexpr unsigned lane_counts[] = {1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32};
constexpr unsigned max_seat_bits = 9;  // unless one work-group needs more
constexpr unsigned most_unroll = 16;
constexpr unsigned largest_group = 256;  // unless the kernel requires a size
constexpr unsigned usual_group = 128;
constexpr unsigned usual_rows = 128;
constexpr unsigned small_group = 32;
constexpr unsigned queue_clocks = 2;
constexpr unsigned gather_clocks = 4;
constexpr double spare_seats = 1.1;          // since tiles bunch up
constexpr double smaller_cache_cost = 1.04;  // for each halving
constexpr double thrashing_cost = 3;         // likewise
constexpr unsigned frames_for_each_row = 4;  // which leaves room to read ahead
constexpr unsigned wrong_guess_tiles = 3;    // what a tile costs more if it lies in two rows
constexpr unsigned most_slot_bytes_bits = 15;
constexpr double shared_load = 0.8;  // of a shared unit, at the speed of the rest
constexpr unsigned usual_turns = 4;  // more would cost dearly where a loop is shorter than was guessed
constexpr unsigned most_run_bits = 8;
constexpr unsigned most_turns = 32;

// Of a work-group of that many, or of the required size.
unsigned tiles_in_group(const Trace& trace, unsigned items) {
  const auto [x, y, z] = trace.survey.info.required_group_size;
  if (trace.survey.groups != EngineGroups::cooperation) return 1;
  return x != 0 ? divideCeil(x, trace.lanes) * y * z : divideCeil(items, trace.lanes);
}

// Rows of everyday lengths seldom fill their last tile.
double likely_items_in_tile(const Trace& trace) {
  const Survey& survey = trace.survey;
  const uint32_t required = survey.info.required_group_size[0];
  std::vector<unsigned> rows{32, 64, 1024};
  if (survey.groups != EngineGroups::none)
    rows = survey.is_flat ? std::vector{64U, 128U, 256U} : std::vector{8U, 16U, 32U};
  if (survey.groups != EngineGroups::none && required != 0) rows = {required};
  if (survey.groups == EngineGroups::none && survey.is_flat && !survey.divides_range) return trace.lanes;
  double sum = 0;
  for (const unsigned row : rows) {
    const bool straddles = survey.divides_range && row % trace.lanes != 0;
    sum += static_cast<double>(row) / (divideCeil(row, trace.lanes) + (straddles ? wrong_guess_tiles : 0));
  }
  return sum / rows.size();
}

// A range is short where each work-item makes a whole row of results.
double likely_items(const Survey& survey) {
  const auto gets_rows = [](const Object& object) {
    return object.successor == Object::Successor::next_pass;
  };
  return survey.is_flat && llvm::any_of(survey.objects, gets_rows) ? usual_rows : INFINITY;
}

bool walks_rows(const Survey& survey) {
  return llvm::any_of(survey.objects,
                      [](const Object& object) { return object.reuse == Object::Reuse::row_for_each_item; });
}

// For a work-item; more speed is of no use. Rows arrive in bursts, and work-groups in step
// pause together, after which the engine has to catch up.
double link_clocks(const Survey& survey) {
  const bool pauses = survey.groups == EngineGroups::cooperation && survey.items_in_step != 0;
  return survey.link_bytes / 4 / (walks_rows(survey) || pauses ? 2 : 1);
}

double least_clocks(const Trace& trace) {
  double clocks = link_clocks(trace.survey) * likely_items_in_tile(trace);
  for (const Block& block : trace.blocks) clocks = std::max(clocks, block.passes);
  return clocks;
}

double busiest_part(const Engine& engine) {
  double clocks = least_clocks(*engine.trace);
  for (const EngineMemory& memory : engine.memories) {
    clocks =
        std::max(clocks, memory.clocks([&](unsigned block) { return engine.trace->blocks[block].passes; }));
  }
  for (const auto& [block, logic] : llvm::zip(engine.trace->blocks, engine.circuit.blocks))
    clocks = std::max(clocks, block.passes * logic.turns);
  return clocks;
}

// Of a block that may take that many clocks for each pass.
Sharing share_units(const BlockLogic& block, double clocks) {
  std::map<Op, unsigned> counts;
  for (const auto& [unit, module] : block.floats) {
    if (block.units[unit] && FloatModules::is_large(module->op)) ++counts[module->op];
  }
  Sharing sharing;
  for (const auto& [op, count] : counts) {
    const unsigned users = divideCeil(count, divideCeil(count, std::max<unsigned>(clocks, 1)));
    if (users > 1) sharing[op] = users;
  }
  return sharing;
}

// Each work-item walks a row of its own, about as fast as the link brings it.
bool streams_rows(const Engine& engine) {
  const Survey& survey = engine.trace->survey;
  return walks_rows(survey) && busiest_part(engine) < 2 * survey.link_bytes / 4 * engine.trace->lanes;
}

// How long a tile keeps seats from others.
double seat_clocks(const Engine& engine) {
  const Trace& trace = *engine.trace;
  const unsigned tiles = tiles_in_group(trace, usual_group);
  double clocks = queue_clocks + tiles;
  for (const auto& [number, block] : llvm::enumerate(trace.blocks)) {
    const double stages = engine.circuit.blocks[number].schedule->stages() + (block.gathers ? tiles : 0);
    if (const BlockLogic& logic = engine.circuit.blocks[number]; logic.repeats) {
      clocks += block.passes * (logic.schedule->interval() + engine.interval(number).first - 1) +
                trace.blocks[number - 1].passes * stages;
      continue;
    }
    clocks += block.passes *
              (stages * engine.interval(number).first + queue_clocks + (block.gathers ? gather_clocks : 0));
  }
  return clocks * (engine.seats() > 1 ? spare_seats : 1) * llvm::PowerOf2Ceil(tiles) / tiles;
}

void set_seats(Engine& engine, unsigned seat_bits) {
  const Trace& trace = *engine.trace;
  engine.seat_bits = seat_bits;
  engine.slot_bits = seat_bits - std::min(seat_bits, Log2_64_Ceil(tiles_in_group(trace, small_group)));
  if (const uint64_t bytes = trace.survey.info.local_bytes) {
    engine.slot_bits = std::min(engine.slot_bits,
                                most_slot_bytes_bits - std::min(most_slot_bytes_bits, Log2_64_Ceil(bytes)));
  }
  engine.cells = estimate_engine(engine);
}

// Gives up frames, then seats, and at last the size of work-groups. False if there is no more to give.
bool shrink(Engine& engine, const CellCounts& room, unsigned least_seat_bits, bool is_last_resort,
            double& penalty) {
  const auto halve_cache = [&](unsigned floor) {
    const auto size = [&](const EngineMemory& memory) {
      return memory.frames > std::max(floor, 2 * memory.banks) ? memory.frames * memory.copies : 0;
    };
    const auto largest = std::ranges::max_element(engine.memories, {}, size);
    if (largest == engine.memories.end() || size(*largest) == 0) return false;
    largest->frames /= 2;
    penalty *= largest->frames < largest->object->matrix_pages ? thrashing_cost : smaller_cache_cost;
    engine.cells = estimate_engine(engine);
    return true;
  };
  const auto halve_seats = [&](unsigned floor) {
    if (engine.seat_bits <= floor) return false;
    set_seats(engine, engine.seat_bits - 1);
    return true;
  };
  const bool spends_caches = is_last_resort || engine.cells.half_block_rams > room.half_block_rams;
  return (spends_caches && halve_cache(32)) || halve_seats(std::max(least_seat_bits, 5U)) ||
         (spends_caches && halve_cache(16)) ||
         (is_last_resort && (halve_cache(8) || halve_seats(least_seat_bits)));
}

// Each page then serves more work-items before it goes. They take only room that is left over.
void add_seats_in_step(Engine& engine, const CellCounts& room) {
  const unsigned before = engine.seat_bits;
  const unsigned tiles = divideCeil(engine.trace->survey.items_in_step, engine.trace->lanes);
  for (unsigned bits = std::min(llvm::Log2_32_Ceil(std::max(tiles, 1U)), max_seat_bits); bits > before;
       --bits) {
    set_seats(engine, bits);
    if (is_within(engine.cells, room)) return;
    set_seats(engine, before);
  }
}

// Likewise, for matrices beyond everyday sizes.
void add_frames(Engine& engine, const CellCounts& room) {
  for (EngineMemory& memory : engine.memories) {
    if (memory.frames == 0 || memory.frames != memory.object->matrix_pages || memory.frames == most_frames)
      continue;
    memory.frames *= 2;
    if (!is_within(estimate_engine(engine), room)) memory.frames /= 2;
  }
}

void build(Engine& engine, FloatModules& floats) {
  build_circuit(engine.circuit, *engine.trace, engine.memories, floats, engine.sharing, engine.seat_bits);
}

std::unique_ptr<Engine> make_engine(const std::shared_ptr<Trace>& trace, FloatModules& floats, double slack,
                                    const CellCounts& room, bool is_last_resort) {
  const Survey& survey = trace->survey;
  const double target = slack * least_clocks(*trace);
  auto engine = std::make_unique<Engine>(trace, plan_memories(*trace, target, room),
                                         std::vector<Sharing>(trace->blocks.size()));
  if (const double reached = busiest_part(*engine); reached > target)
    engine->memories = plan_memories(*trace, reached, room);
  build(*engine, floats);
  const bool must_slow = slack > (is_last_resort ? 1 : 2);
  const double available = must_slow ? target : shared_load * busiest_part(*engine);
  for (const auto& [block, logic, sharing] :
       llvm::zip(trace->blocks, engine->circuit.blocks, engine->sharing))
    sharing =
        share_units(logic, std::min<double>(available / block.passes, must_slow ? most_turns : usual_turns));
  if (!llvm::all_of(engine->sharing, std::mem_fn(&Sharing::empty))) build(*engine, floats);

  // A group may have a single work-item in each row.
  const bool is_any_shape = survey.groups == EngineGroups::cooperation && !survey.is_flat &&
                            survey.info.required_group_size[0] == 0;
  const unsigned least_seat_bits =
      std::max(Log2_64_Ceil(is_any_shape ? largest_group : tiles_in_group(*trace, largest_group)), 1U);
  if (least_seat_bits > seat_width)
    throw Refusal("its work-groups are too large; require at most 4096 work-items");
  const double busiest = busiest_part(*engine);
  const double occupied = seat_clocks(*engine);
  const unsigned wanted = survey.is_single_item ? 1
                          : survey.may_wait     ? 8
                                                : Log2_64_Ceil(std::ceil(occupied / busiest));
  set_seats(*engine, std::max(std::min(wanted, max_seat_bits), least_seat_bits));

  double penalty = 1;
  while (!is_within(engine->cells, room) && shrink(*engine, room, least_seat_bits, is_last_resort, penalty)) {
  }
  add_seats_in_step(*engine, room);
  // Rows that outnumber the frames would evict each other's pages at every step.
  for (const EngineMemory& memory : engine->memories) {
    if (memory.object->reuse != Object::Reuse::row_for_each_item || memory.frames == 0 ||
        !streams_rows(*engine))
      continue;
    const auto is_crowded = [&] {
      return (frames_for_each_row * trace->lanes) << engine->seat_bits > memory.frames;
    };
    while (is_crowded() && engine->seat_bits > least_seat_bits) set_seats(*engine, engine->seat_bits - 1);
  }
  const double tiles = std::min<double>(engine->seats(), likely_items(survey) / trace->lanes);
  engine->clocks_per_item = penalty * std::max(busiest, occupied / tiles) / likely_items_in_tile(*trace);
  return engine;
}

// With slower memories, or as a last resort fewer float units, if need be. Null if that is not enough.
std::unique_ptr<Engine> fit_engine(const std::shared_ptr<Trace>& trace, FloatModules& floats,
                                   const CellCounts& room, bool is_last_resort) {
  std::unique_ptr<Engine> best;
  for (const double slack : {1.0, 2.0, 3.0, 4.0, 8.0, 1e9}) {
    const bool has_one = best && is_within(best->cells, room);
    if (has_one && (!is_last_resort || best->clocks_per_item * trace->lanes <= slack * least_clocks(*trace)))
      break;
    if (!is_last_resort && slack > usual_turns) return nullptr;
    std::unique_ptr<Engine> engine = make_engine(trace, floats, slack, room, is_last_resort);
    if (!has_one || (is_within(engine->cells, room) && engine->clocks_per_item < best->clocks_per_item))
      best = std::move(engine);
  }
  return best;
}

}  // namespace

bool is_within(const CellCounts& cells, const CellCounts& room) {
  return cells.luts <= room.luts && cells.flip_flops <= room.flip_flops && cells.dsps <= room.dsps &&
         cells.half_block_rams <= room.half_block_rams;
}

unsigned Engine::address_bits(const EngineMemory& memory) const {
  const Object& object = *memory.object;
  const unsigned bits =
      object.kind == Object::Kind::local_argument
          ? llvm::Log2_32(trace->survey.local_argument_bytes)
          : Log2_64_Ceil(object.bytes) + (object.kind == Object::Kind::private_array ? seat_bits : slot_bits);
  return std::max(bits, llvm::Log2_32(8 * memory.banks));
}

std::pair<unsigned, unsigned> Engine::combiner_shape(const EngineMemory& memory) const {
  const bool is_by_seat = memory.object->successor == Object::Successor::next_pass;
  const unsigned wanted = is_by_seat ? Log2_64_Ceil(trace->lanes << seat_bits) : most_key_bits;
  const unsigned key_bits =
      std::clamp(wanted, 3U, std::min(most_key_bits, memory.combiner_bits - least_run_bits - 1));
  return {key_bits, std::min(memory.combiner_bits - key_bits - 1, most_run_bits)};
}

std::pair<double, const EngineMemory*> Engine::interval(unsigned block) const {
  std::pair<double, const EngineMemory*> worst{circuit.blocks[block].turns, nullptr};
  for (const EngineMemory& memory : memories) {
    const double clocks = memory.clocks([&](unsigned each) { return each == block ? 1.0 : 0.0; });
    if (clocks > worst.first) worst = {clocks, &memory};
  }
  return worst;
}

std::unique_ptr<Engine> choose_engine(const Survey& survey, FloatModules& floats, const CellCounts& room,
                                      unsigned lanes) {
  const uint32_t row = survey.groups == EngineGroups::none ? 0 : survey.info.required_group_size[0];
  const unsigned most_lanes = survey.may_wait || survey.is_single_item ? 1 : row != 0 ? row : UINT_MAX;
  const bool may_unroll = llvm::any_of(
      survey.loops, [](const auto& loop) { return loop.second.may_unroll && loop.second.asked_copies == 0; });
  // Rows leave block RAM for few lanes.
  const unsigned last_unroll = !may_unroll ? 1 : walks_rows(survey) ? 2 * most_unroll : most_unroll;
  Setbacks setbacks;
  std::vector<std::unique_ptr<Engine>> engines;
  engines.push_back(
      fit_engine(trace_kernel(survey, std::clamp(lanes, 1U, most_lanes), 1, setbacks), floats, room, true));

  const double link_bound = 1.001 * link_clocks(survey);
  for (unsigned unroll = 1; lanes == 0 && unroll <= last_unroll; unroll *= 2) {
    double fastest = std::numeric_limits<double>::max();
    unsigned in_vain = 0;
    for (const unsigned count : lane_counts) {
      const uint64_t least_luts = engines.front()->cells.luts;
      if (count > most_lanes || fastest <= link_bound || in_vain == 4 || least_luts > room.luts) break;
      std::unique_ptr<Engine> engine;
      try {
        engine = fit_engine(trace_kernel(survey, count, unroll, setbacks), floats, room, false);
      } catch (const Refusal&) {
        break;
      }
      if (!engine) break;
      in_vain = engine->clocks_per_item < fastest ? 0 : in_vain + 1;
      fastest = std::min(fastest, engine->clocks_per_item);
      engines.push_back(std::move(engine));
    }
  }

  // A little speed is not worth much logic.
  const double tolerance = survey.is_single_item ? 1.3 : 1.05;
  const double best = (*std::ranges::min_element(engines, {}, &Engine::clocks_per_item))->clocks_per_item;
  const auto smallest_within = [&](double factor) -> std::unique_ptr<Engine>& {
    return *std::ranges::min_element(engines, {}, [&](const std::unique_ptr<Engine>& engine) {
      return std::pair(engine->clocks_per_item > factor * best, weight_of(engine->cells));
    });
  };
  const bool halves =
      2 * weight_of(smallest_within(1.15)->cells) < weight_of(smallest_within(tolerance)->cells);
  std::unique_ptr<Engine> chosen = std::move(smallest_within(halves ? 1.15 : tolerance));
  for (const EngineMemory& memory : chosen->memories) {
    if (memory.is_buffer() || chosen->address_bits(memory) <= scratch_address_width) continue;
    throw Refusal("its private arrays are far too large for an XC7Z020; keep them in a buffer");
  }
  add_frames(*chosen, room);
  build(*chosen, floats);
  chosen->cells = estimate_engine(*chosen);
  return chosen;
}

}  // namespace tandem::rtl
