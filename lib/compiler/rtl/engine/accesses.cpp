#include "compiler/rtl/engine/accesses.hpp"

#include "compiler/rtl/engine/clamps.hpp"
#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

constexpr size_t most_accesses = 20'000;

std::optional<int64_t> constant_difference(LinearForm a, const LinearForm& b) {
  a.add(b, -1);
  return a.terms.empty() ? std::optional(llvm::SignExtend64(a.constant, a.width)) : std::nullopt;
}

}  // namespace

std::optional<int64_t> Accesses::distance(Bits a, Bits b) {
  if (a == b) return 0;
  if (a->width > 64) return std::nullopt;
  return constant_difference(forms_.of(a, a->width), forms_.of(b, a->width));
}

Accesses::History& Accesses::history_of(unsigned lane) {
  const unsigned block = trace_.blocks.size() - 1;
  if (lanes_[lane].block != block) lanes_[lane] = {block};
  return lanes_[lane];
}

// Each seat has a private array of its own, and each work-group its local memory.
Bits Accesses::own_part(const Object& object) {
  if (object.kind == Object::Kind::buffer) return trace_.graph.constant(offset_width, 0);
  Bits part = trace_.wire(Source::Kind::seat, "seat", 0, seat_width);
  if (object.kind != Object::Kind::private_array)
    part = part >> trace_.scalar(offsetof(EngineLaunch, seat_shift), 4);
  if (object.kind != Object::Kind::local_argument)
    return zero_extend(part, offset_width) << llvm::Log2_64_Ceil(object.bytes);
  part = part << trace_.scalar(trace_.survey.positions[object.argument()], 4);
  return zero_extend(part, offset_width) << llvm::Log2_32(logic_local_unit);
}

bool Accesses::must_follow(const Access& later, const Access& earlier) const {
  using enum Access::Kind;
  if (later.is_blind && earlier.is_blind && later.op == AtomicOp::add && earlier.op == AtomicOp::add)
    return false;
  if (later.is_fence || later.kind == atomic) return true;
  if (later.kind == load && earlier.kind == load) return false;
  if (later.object == earlier.object) {
    if (later.part != earlier.part) return false;
    const std::optional<int64_t> ahead = constant_difference(later.form, earlier.form);
    return !ahead || (*ahead < earlier.bytes && -*ahead < later.bytes);
  }
  const Survey& survey = trace_.survey;
  const Object& own = survey.objects[later.object];
  const Object& other = survey.objects[earlier.object];
  if (own.kind != Object::Kind::buffer || other.kind != Object::Kind::buffer) return false;
  const auto allowed = survey.may_overlap.find(own.argument());
  return later.kind == store && allowed != survey.may_overlap.end() &&
         allowed->second.contains(other.argument());
}

// What the work-item has just stored there, if that is certain.
Bits Accesses::stored_value(const Access& load, const History& history) const {
  if (load.kind != Access::Kind::load || load.is_fence || history.fenced != 0) return {};
  for (const unsigned index : llvm::reverse(history.accesses)) {
    const Access& earlier = trace_.accesses[index];
    if (!must_follow(load, earlier)) continue;
    const bool is_same = earlier.kind == Access::Kind::store && earlier.bytes == load.bytes &&
                         constant_difference(load.form, earlier.form) == 0;
    return is_same && (earlier.enable == load.enable || earlier.enable == like(load.enable, 1))
               ? earlier.value
               : Bits();
  }
  return {};
}

// Stores to one place, as on both sides of a branch, become one if nothing between them can tell.
void Accesses::absorb_store(Access& store, const History& history) {
  if (store.kind != Access::Kind::store || store.is_fence || history.fenced != 0) return;
  for (size_t position = history.accesses.size(); position-- > 0;) {
    Access& earlier = trace_.accesses[history.accesses[position]];
    if (earlier.kind != store.kind || earlier.object != store.object || !must_follow(store, earlier))
      continue;
    const auto needs_it = [&](unsigned index) { return must_follow(trace_.accesses[index], earlier); };
    if (earlier.bytes != store.bytes || constant_difference(store.form, earlier.form) != 0 ||
        llvm::any_of(llvm::drop_begin(history.accesses, position + 1), needs_it)) {
      return;
    }
    store.value = select(store.enable, store.value, earlier.value);
    store.enable = store.enable | std::exchange(earlier.enable, like(store.enable, 0));
    return;
  }
}

// The highest of the answers in this block that the value needs.
unsigned Accesses::level_of(Bits value) {
  if (!value || value->id < trace_.blocks.back().first_node) return 0;
  if (const auto known = levels_.find(value->id); known != levels_.end()) return known->second;
  unsigned level = 0;
  for (Bits operand : value->operands) level = std::max(level, level_of(operand));
  return levels_[value->id] = level;
}

Bits Accesses::add(Access access, unsigned lane) {
  const Object& object = trace_.survey.objects[access.object];
  if (object.kind == Object::Kind::buffer) return add_by_guess(std::move(access), lane);
  if (object.kind != Object::Kind::private_array) return add_to_parts(std::move(access), lane);
  access.part = lane;
  return enter(std::move(access), lane);
}

// Lanes share a window at their likely addresses, and each has a port of its own for when the guess is wrong.
Bits Accesses::add_by_guess(Access access, unsigned lane) {
  const Guess guess = guesses_.of(access.address);
  Access likely = access;
  access.form = forms_.of(access.address, offset_width);
  find_clamp(access, trace_, forms_);
  if (guess.value == access.address || access.clamped || access.is_fence ||
      access.kind == Access::Kind::atomic)
    return enter(std::move(access), lane);
  likely.address = guess.value;
  likely.enable = access.enable & guess.holds;
  access.enable = access.enable & ~guess.holds;
  access.is_rare = true;
  const Bits usual = enter(std::move(likely), lane);
  const Bits rare = enter(std::move(access), lane);
  return usual ? select(guess.holds, usual, rare) : Bits();
}

// An addition goes to any part, and a store to the first while it clears the rest.
Bits Accesses::add_to_parts(Access access, unsigned lane) {
  const unsigned parts = trace_.parts_of(trace_.survey.objects[access.object]);
  if (access.kind == Access::Kind::atomic) {
    access.part = additions_[access.object]++ % parts;
    return enter(std::move(access), lane);
  }
  Bits sum;
  for (access.part = 0; access.part < parts; ++access.part) {
    const Bits answer = enter(access, lane);
    sum = sum ? sum + answer : answer;
    if (access.value) access.value = like(access.value, 0);
  }
  return sum;
}

Bits Accesses::enter(Access access, unsigned lane) {
  if (trace_.accesses.size() > most_accesses)
    throw Refusal("unrolled, it has far more accesses than an XC7Z020 can serve");
  History& history = history_of(lane);
  const Object& object = trace_.survey.objects[access.object];
  // Of the parts, since their sum may become wiring, which hides what an index was multiplied by.
  access.form = forms_.of(access.address, offset_width);
  access.form.add(forms_.of(own_part(object), offset_width), 1);
  const bool has_offset = access.address->op == Op::add && access.address->operands[1]->is_constant();
  access.address = has_offset ? access.address->operands[0] + own_part(object) + access.address->operands[1]
                              : access.address + own_part(object);
  if (object.kind != Object::Kind::buffer) find_clamp(access, trace_, forms_);
  access.block = history.block;
  access.lane = lane;
  access.origin = trace_.graph.origin();

  if (const Bits value = stored_value(access, history)) return value;
  absorb_store(access, history);

  unsigned after = history.fenced;
  for (const unsigned index : history.accesses) {
    if (must_follow(access, trace_.accesses[index])) after = std::max(after, trace_.accesses[index].level);
  }
  access.is_ordered = after != 0;
  for (Bits operand : {access.address, access.enable, access.value, access.expected})
    after = std::max(after, level_of(operand));
  access.level = after + 1;
  if (access.is_fence) history.fenced = access.level;

  unsigned index = trace_.accesses.size();
  if (access.kind == Access::Kind::load) {
    index = loads_
                .try_emplace({access.block, access.level, access.object, access.part, access.address->id,
                              access.bytes, access.is_rare},
                             index)
                .first->second;
  }
  history.accesses.push_back(index);
  if (index < trace_.accesses.size()) {
    Access& shared = trace_.accesses[index];
    shared.enable = shared.enable | access.enable;
    shared.is_ordered |= access.is_ordered;
    return shared.answer;
  }
  if (access.kind != Access::Kind::store) {
    access.answer = trace_.add_source({Source::Kind::answer, index}, 8 * access.bytes);
    levels_[access.answer->id] = access.level;
  }
  return trace_.accesses.emplace_back(std::move(access)).answer;
}

void Accesses::fence(unsigned lane) {
  History& history = history_of(lane);
  for (const unsigned index : history.accesses)
    history.fenced = std::max(history.fenced, trace_.accesses[index].level);
}

void Accesses::mark_live() {
  std::vector<Bits> open;
  const auto keep = [&](Access& access) {
    access.is_live = true;
    open.insert(open.end(), {access.address, access.enable, access.value, access.expected});
  };
  for (const Block& block : trace_.blocks) open.push_back(block.again);
  for (Access& access : trace_.accesses) {
    if (access.kind != Access::Kind::load && access.enable != like(access.enable, 0)) keep(access);
  }
  std::vector<bool> seen(trace_.graph.size());
  while (!open.empty()) {
    const Bits node = open.back();
    open.pop_back();
    if (!node || seen[node->id]) continue;
    seen[node->id] = true;
    llvm::append_range(open, node->operands);
    if (node->op != Op::input) continue;
    const Source& source = trace_.source_of(node);
    if (source.kind == Source::Kind::answer) keep(trace_.accesses[source.index]);
    if (source.kind == Source::Kind::variable) open.push_back(trace_.variables[source.index].next);
  }
  for (Variable& variable : trace_.variables) {
    if (!seen[variable.current->id]) variable.next = {};
  }
}

}  // namespace tandem::rtl
