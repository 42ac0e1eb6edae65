#include "compiler/rtl/engine/trace.hpp"

#include <cmath>

#include "compiler/analysis/address.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/rtl/engine/item_values.hpp"
#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/lower/origins.hpp"
#include "compiler/rtl/lower/paths.hpp"

namespace tandem::rtl {
namespace {

using llvm::BasicBlock;
using llvm::Loop;
using llvm::PHINode;

constexpr unsigned lane_count_width = 7;
constexpr unsigned most_parts = 8;

// The share of the copies that work, over loops of everyday lengths.
double likely_use_of(unsigned copies) {
  constexpr unsigned lengths[] = {4, 8, 16, 64, 200};
  double sum = 0;
  for (const unsigned length : lengths) sum += static_cast<double>(length) / llvm::alignTo(length, copies);
  return sum / std::size(lengths);
}

struct Item {
  Item(Trace& trace, Accesses& accesses, Predicates& predicates, unsigned lane)
      : values(trace, accesses, predicates, lane), paths(values, predicates) {}

  ItemValues values;
  Paths paths;
};

// A work-item within a loop.
struct Visitor {
  Item& item;
  Arrival entry;
  Arrival pass;                       // at the header
  std::optional<unsigned> running{};  // its variable, where lanes may leave one by one
};

// One scalar of a phi, or one half of a pointer, in all lanes.
struct Carried {
  const PHINode* phi;
  unsigned position;  // of the phi
  unsigned piece;
  std::vector<unsigned> leaders{};           // for each visitor, the one whose variable it follows
  std::map<unsigned, unsigned> variables{};  // by leader; none while a pointer stays in its object

  bool is_pointer() const { return phi->getType()->isPointerTy(); }
  Bits of(const Arrival& arrival) const {
    const Lanes& lanes = *arrival.values[position];
    return is_pointer() ? slice(lanes.front(), piece * offset_width, offset_width) : lanes[piece];
  }
  void set(Arrival& arrival, Bits value) const {
    Bits& old = (*arrival.values[position])[is_pointer() ? 0 : piece];
    old = !is_pointer() ? value
          : piece == 0  ? concat({value, above(old, offset_width)})
                        : concat({low(old, offset_width), value});
  }
};

class Tracer {
 public:
  Tracer(Trace& trace, unsigned unroll, Setbacks& setbacks)
      : trace_(trace),
        survey_(trace.survey),
        unroll_(unroll),
        setbacks_(setbacks),
        predicates_(trace.graph),
        accesses_(trace),
        origins_(trace.graph, trace.origins) {}

  void run() {
    origins_.move_to(line_of(survey_.flow.function()));
    trace_.blocks.emplace_back();
    for (unsigned lane = 0; lane < trace_.lanes; ++lane) {
      Item& item = items_.emplace_back(trace_, accesses_, predicates_, lane);
      item.paths.arrivals[&survey_.flow.function().getEntryBlock()].push_back({is_in_range(lane)});
    }
    run_scope(nullptr, nullptr);
    Obstacles::raise_any(refusals_);
    trace_.nodes = trace_.graph.size();
    accesses_.mark_live();
  }

 private:
  Predicate is_in_range(unsigned lane) {
    const uint32_t size = survey_.info.required_group_size[0];
    if (lane == 0 || (size != 0 && size % trace_.lanes == 0)) return Predicate::always;
    const Bits tail_lanes = trace_.scalar(offsetof(EngineLaunch, tail_lanes), lane_count_width);
    return predicates_.when(~trace_.wire(Source::Kind::id, "tail", 0, 1) |
                            less_unsigned(like(tail_lanes, lane), tail_lanes));
  }

  void cut(const Loop* loop, double passes) { trace_.blocks.push_back({trace_.graph.size(), passes, loop}); }

  // With `after_latch`, the loop's latch is known to lead there.
  void run_scope(const Loop* loop, const BasicBlock* after_latch) {
    for (const compiler::FlowNode& node : survey_.flow.scope(loop).nodes) {
      if (node.loop) {
        run_loop(*node.loop);
      } else {
        run_block(*node.block, loop && node.block == loop->getLoopLatch() ? after_latch : nullptr);
      }
    }
  }

  void run_block(const BasicBlock& block, const BasicBlock* successor) {
    std::vector<std::pair<Item*, Predicate>> present;
    for (Item& item : items_) {
      const std::vector<Arrival> ways = std::exchange(item.paths.arrivals[&block], {});
      if (ways.empty()) continue;
      present.emplace_back(&item, item.paths.any_of(ways));
      for (const auto& [position, phi] : llvm::enumerate(block.phis()))
        item.values.set(phi, item.paths.merge(ways, position, phi.getType()));
    }
    if (present.empty()) return;
    for (const llvm::Instruction& instruction : llvm::make_range(block.getFirstNonPHIIt(), block.end())) {
      origins_.move_to(instruction.getDebugLoc());
      if (compiler::primitive_of(&instruction) == compiler::Primitive::barrier) {
        trace_.blocks.back().gathers = true;
        cut(trace_.blocks.back().loop, trace_.blocks.back().passes);
        continue;
      }
      for (const auto& [item, when] : present) {
        if (!instruction.isTerminator()) {
          execute(*item, instruction, when);
        } else if (successor) {
          item->paths.jump(block, *successor, when);
        } else {
          item->paths.leave(instruction, when);
        }
      }
    }
  }

  // Goes on after an obstacle, so that all are found.
  void execute(Item& item, const llvm::Instruction& instruction, Predicate when) {
    try {
      item.values.execute(instruction, when);
    } catch (const Unavailable& lack) {
      refusals_.emplace_back(trace_.origins[origins_.current()], survey_.info.name,
                             lack.what() + std::string("; do without it, or run this kernel on pthread"));
      if (!instruction.getType()->isVoidTy())
        item.values.set(instruction, item.values.of(*llvm::UndefValue::get(instruction.getType())));
    }
  }

  unsigned copies_of(const LoopFacts& facts) const {
    unsigned copies = facts.asked_copies;
    if (copies == 0)
      copies = facts.may_unroll ? llvm::PowerOf2Ceil(std::ceil(unroll_ * facts.runs / survey_.most_runs)) : 1;
    return facts.exact_trips ? std::min(copies, facts.exact_trips) : copies;
  }

  void run_loop(const Loop& loop) {
    const LoopFacts& facts = survey_.loops.at(&loop);
    const unsigned copies = trace_.copies[&loop] = copies_of(facts);
    if (copies == facts.exact_trips) {
      for (unsigned copy = 1; copy <= copies; ++copy)
        run_scope(&loop, copy < copies ? loop.getHeader() : loop.getExitBlock());
      return;
    }
    std::vector<Visitor> visitors;
    for (Item& item : items_) {
      const std::vector<Arrival> ways = std::exchange(item.paths.arrivals[loop.getHeader()], {});
      if (ways.empty()) continue;
      const Arrival entry = merged(item, ways, *loop.getHeader());
      visitors.push_back({item, entry, entry});
    }
    if (visitors.empty()) return;

    const Block outside = trace_.blocks.back();
    const double passes = facts.exact_trips ? llvm::divideCeil(facts.exact_trips, copies)
                                            : std::max(facts.trips / copies / likely_use_of(copies), 1.0);
    const unsigned header = trace_.blocks.size();
    cut(&loop, outside.passes * passes);
    trace_.blocks.back().starts_loop = true;
    const Bits first = trace_.add_source({Source::Kind::first_pass}, 1);
    const std::vector<Carried> carried = open_variables(loop, visitors, first);
    for (Visitor& visitor : visitors) {
      if (facts.votes || setbacks_.parting_loops.contains(&loop)) {
        visitor.running = add_variable(1);
        visitor.pass.when =
            predicates_.both(visitor.pass.when, predicates_.when(first | trace_.variables.back().current));
      }
      visitor.item.paths.arrivals[loop.getHeader()] = {visitor.pass};
    }

    run_copies(loop, visitors, copies);
    const Bits again = close_variables(loop, visitors, carried);
    for (Visitor& visitor : visitors) settle_exits(loop, visitor, first);
    Block& last = trace_.blocks.back();
    last.returns_to = header;
    last.again = again;
    last.gathers = facts.votes;
    cut(outside.loop, outside.passes);
  }

  static Arrival merged(Item& item, const std::vector<Arrival>& ways, const BasicBlock& block) {
    Arrival arrival{item.paths.any_of(ways)};
    for (const auto& [position, phi] : llvm::enumerate(block.phis()))
      arrival.values.emplace_back(item.paths.merge(ways, position, phi.getType()));
    return arrival;
  }

  unsigned add_variable(unsigned width) {
    const unsigned index = trace_.variables.size();
    trace_.variables.push_back({trace_.add_source({Source::Kind::variable, index}, width)});
    return index;
  }

  void set_next(unsigned index, Bits next) {
    Variable& variable = trace_.variables[index];
    variable.next = low(next, variable.current->width);
    variable.last_block = trace_.blocks.size() - 1;
  }

  std::vector<Carried> open_variables(const Loop& loop, std::vector<Visitor>& visitors, Bits first) {
    std::vector<Carried> all;
    for (const auto& [position, phi] : llvm::enumerate(loop.getHeader()->phis())) {
      const unsigned pieces =
          phi.getType()->isPointerTy() ? 2 : visitors.front().entry.values[position]->size();
      for (unsigned piece = 0; piece < pieces; ++piece) {
        Carried& carried = all.emplace_back(&phi, position, piece);
        if (carried.is_pointer() && piece == 1 && !setbacks_.changing_objects.contains({&phi, piece}))
          continue;
        open_variable(carried, visitors, first);
      }
    }
    return all;
  }

  // Lanes that start a constant apart share one variable.
  void open_variable(Carried& carried, std::vector<Visitor>& visitors, Bits first) {
    const bool parts = setbacks_.parting_values.contains({carried.phi, carried.piece});
    const auto start = [&](unsigned index) { return carried.of(visitors[index].entry); };
    bool has_offsets = false;
    for (unsigned index = 0; index < visitors.size(); ++index) {
      unsigned leader = parts ? index : 0;
      while (!accesses_.distance(start(index), start(leader))) ++leader;
      if (leader != index) leader = carried.leaders[leader];
      carried.leaders.push_back(leader);
      has_offsets |= start(index) != start(leader);
    }
    // A range holds only for lanes that are in the loop, which a leader need not be.
    const auto known = survey_.ranges.find(carried.phi);
    const unsigned width = start(0)->width;
    const auto range = known == survey_.ranges.end() || has_offsets || known->second.isEmptySet()
                           ? llvm::ConstantRange::getFull(width)
                           : known->second;
    const bool is_signed = !range.isAllNonNegative();
    const unsigned bits = std::max(is_signed ? range.getMinSignedBits() : range.getActiveBits(), 1U);
    for (const auto& [index, leader] : llvm::enumerate(carried.leaders)) {
      if (index == leader) carried.variables[leader] = add_variable(bits);
      const Bits value =
          select(first, low(start(leader), bits), trace_.variables[carried.variables[leader]].current);
      carried.set(visitors[index].pass,
                  visitors[index].item.values.offset_by((is_signed ? sign_extend : zero_extend)(value, width),
                                                        *accesses_.distance(start(index), start(leader))));
      if (index == leader) guess_variable(carried, visitors[index], visitors.front());
    }
  }

  // Lanes that are likely to start a constant apart are likely to stay so.
  void guess_variable(const Carried& carried, const Visitor& visitor, const Visitor& first) {
    Guesses& guesses = accesses_.guesses();
    const Guess start = guesses.of(carried.of(visitor.entry));
    if (!start.moves || !compiler::advance_in(*trace_.blocks.back().loop, const_cast<PHINode*>(carried.phi)))
      return;
    if (const auto distance = accesses_.distance(start.value, guesses.of(carried.of(first.entry)).value))
      guesses.expect(carried.of(visitor.pass), carried.of(first.pass) + *distance, true);
  }

  // A value that leaves the loop passes unchanged through the copies that do not run. So a sum stays one sum,
  // and nothing has to choose among the copies' results.
  void run_copies(const Loop& loop, std::vector<Visitor>& visitors, unsigned copies) {
    const BasicBlock* header = loop.getHeader();
    const BasicBlock* latch = loop.getLoopLatch();
    struct Result {
      const PHINode& phi;
      size_t position, exit_position;
    };
    std::vector<Result> results;
    if (copies > 1 && loop.getExitingBlock() == latch) {
      for (const auto& [position, phi] : llvm::enumerate(loop.getHeader()->phis())) {
        for (const auto& [exit_position, exit] : llvm::enumerate(loop.getExitBlock()->phis())) {
          if (exit.getIncomingValue(0) == phi.getIncomingValueForBlock(latch) &&
              !compiler::advance_in(loop, &phi))
            results.push_back({phi, position, exit_position});
        }
      }
    }
    for (unsigned copy = 1; copy <= copies; ++copy) {
      std::vector<Predicate> runs;
      runs.reserve(visitors.size());
      for (Visitor& visitor : visitors)
        runs.push_back(visitor.item.paths.any_of(visitor.item.paths.arrivals[header]));
      run_scope(&loop,
                copy % std::gcd(copies, survey_.loops.at(&loop).trip_multiple) != 0 ? header : nullptr);
      for (auto [visitor, when] : llvm::zip(visitors, runs)) {
        if (when == Predicate::never) continue;
        Item& item = visitor.item;
        for (Result& result : results) {
          Lanes next = item.values.of(*result.phi.getIncomingValueForBlock(latch));
          for (auto [lane, before] : llvm::zip(next, item.values.of(result.phi)))
            lane = choose(predicates_.bits(when, visitor.pass.when), lane, before);
          for (Arrival& arrival : item.paths.arrivals[header]) arrival.values[result.position] = next;
          for (Arrival& arrival : item.paths.arrivals[loop.getExitBlock()])
            arrival.values[result.exit_position] = next;
        }
      }
    }
  }

  // Gives whether any lane goes round again.
  Bits close_variables(const Loop& loop, std::vector<Visitor>& visitors, const std::vector<Carried>& all) {
    std::vector<Arrival> nexts;
    Bits again = trace_.graph.constant(1, 0);
    Bits common;
    for (Visitor& visitor : visitors) {
      const std::vector<Arrival> ways = std::exchange(visitor.item.paths.arrivals[loop.getHeader()], {});
      const Arrival& next = nexts.emplace_back(merged(visitor.item, ways, *loop.getHeader()));
      const Bits stays = predicates_.bits(next.when, visitor.entry.when);
      if (visitor.running) set_next(*visitor.running, stays);
      if (!visitor.running && common && common != stays) setbacks_.parting_loops.insert(&loop);
      common = stays;
      again = again | predicates_.bits(visitor.running ? next.when : visitor.entry.when);
    }
    for (const Carried& carried : all) {
      for (unsigned index = 0; index < visitors.size(); ++index) {
        const Bits start = carried.of(visitors[index].entry);
        const Bits next = carried.of(nexts[index]);
        if (carried.leaders.empty()) {
          if (next != start) setbacks_.changing_objects.insert({carried.phi, carried.piece});
        } else if (const unsigned leader = carried.leaders[index]; leader == index) {
          set_next(carried.variables.at(leader), next);
        } else if (accesses_.distance(next, carried.of(nexts[leader])) !=
                   accesses_.distance(start, carried.of(visitors[leader].entry))) {
          setbacks_.parting_values.insert({carried.phi, carried.piece});
        }
      }
    }
    return visitors.front().running ? again : again & common;
  }

  // A lane that leaves before the others keeps its way out, and the values that it takes along.
  void settle_exits(const Loop& loop, Visitor& visitor, Bits first) {
    const auto keep = [&](Bits value) {
      if (!visitor.running || value->is_constant()) return value;
      const unsigned index = add_variable(value->width);
      Variable& variable = trace_.variables[index];
      set_next(index, select(first | trace_.variables[*visitor.running].current, value, variable.current));
      return variable.next;
    };
    llvm::SmallVector<BasicBlock*> exits;
    loop.getUniqueExitBlocks(exits);
    llvm::erase_if(exits, [&](const BasicBlock* exit) { return visitor.item.paths.arrivals[exit].empty(); });
    Predicate rest = visitor.entry.when;
    for (const BasicBlock* exit : exits) {
      Arrival arrival = merged(visitor.item, visitor.item.paths.arrivals[exit], *exit);
      arrival.when = exit == exits.back() ? rest
                                          : predicates_.both(rest, predicates_.when(keep(predicates_.bits(
                                                                       arrival.when, visitor.pass.when))));
      rest = predicates_.without(rest, arrival.when);
      for (std::optional<Lanes>& lanes : arrival.values) {
        for (Bits& lane : *lanes) lane = keep(lane);
      }
      visitor.item.paths.arrivals[exit].assign(arrival.when != Predicate::never, arrival);
    }
  }

  Trace& trace_;
  const Survey& survey_;
  unsigned unroll_;
  Setbacks& setbacks_;
  Predicates predicates_;
  Accesses accesses_;
  Origins origins_;
  std::deque<Item> items_;
  std::vector<Refusal> refusals_;
};

}  // namespace

Bits Trace::add_source(Source source, unsigned width) {
  sources.push_back(std::move(source));
  return graph.input(sources.size() - 1, width);
}

Bits Trace::scalar(size_t byte, unsigned width) {
  return wire(Source::Kind::scalar, "scalars", 8 * byte, width);
}

Bits Trace::wire(Source::Kind kind, const std::string& name, unsigned lowest, unsigned width) {
  const std::string text = name + "[" + std::to_string(lowest) + "+:" + std::to_string(width) + "]";
  Bits& known = wires[text];
  return known ? known : known = add_source({kind, 0, text}, width);
}

unsigned Trace::block_of(Bits node) const {
  return llvm::partition_point(blocks, [&](const Block& block) { return block.first_node <= node->id; }) -
         blocks.begin() - 1;
}

bool Trace::is_steady(Bits node) {
  if (node->op == Op::input) return source_of(node).kind == Source::Kind::scalar;
  if (const auto known = steady.find(node->id); known != steady.end()) return known->second;
  const bool result = llvm::all_of(node->operands, [&](Bits operand) { return is_steady(operand); });
  return steady[node->id] = result;
}

unsigned Trace::parts_of(const Object& object) const {
  return lanes == 1 ? 1 : std::clamp(lanes * object.additions, 1U, most_parts);
}

std::unique_ptr<Trace> trace_kernel(const Survey& survey, unsigned lanes, unsigned unroll,
                                    Setbacks& setbacks) {
  for (;;) {
    const size_t before = setbacks.count();
    auto trace = std::make_unique<Trace>(survey, lanes);
    Tracer(*trace, unroll, setbacks).run();
    if (setbacks.count() == before) return trace;
  }
}

}  // namespace tandem::rtl
