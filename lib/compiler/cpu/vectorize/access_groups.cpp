#include "compiler/cpu/vectorize/access_groups.hpp"

#include <llvm/IR/DataLayout.h>

#include "compiler/analysis/likely_index.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr int64_t max_record_fields = 16;
constexpr int64_t max_run_bytes = 64;
constexpr size_t max_open_groups = 32;  // keeps the search linear in the length of a block

bool is_regular(Stride stride, const AccessGroup& group) {
  const int64_t bytes = group.element_bytes;
  if (group.element->isVectorTy()) return stride == 0 || stride == bytes;
  return stride == 0 || stride == -bytes ||
         (stride > 0 && *stride % bytes == 0 && *stride / bytes <= max_record_fields);
}

Stride likely_stride(const AccessGroup& group, const Shapes& likely) {
  const Address& address = group.address;
  if (const Stride stride = likely[address.base].lane) return stride;
  if (!address.index() || likely[address.root].lane != 0 || group.element_bytes % address.scale() != 0)
    return std::nullopt;
  const int64_t steps = group.element_bytes / address.scale();
  const bool is_consecutive = is_folded_index(address.index(), steps, likely) ||
                              (steps == 1 && is_index_with_increment(address.index(), likely));
  return is_consecutive ? Stride(group.element_bytes) : std::nullopt;
}

AccessGroup start_group(Instruction& access, const Shapes& shapes, const Shapes& likely) {
  const DataLayout& layout = access.getDataLayout();
  AccessGroup group{.address = decompose(getLoadStorePointerOperand(&access), layout),
                    .element = getLoadStoreType(&access),
                    .stores = isa<StoreInst>(access),
                    .anchor = &access};
  group.element_bytes = layout.getTypeStoreSize(group.element);
  group.fields.push_back({&access, group.address.displacement});
  const Stride known = shapes[group.address.base].lane;
  const Stride guess = likely_stride(group, likely);
  if (is_regular(known, group)) {
    group.stride = known;
  } else if (!known && is_regular(guess, group) &&
             !(guess == 0 && (group.stores || is_callee(*access.getFunction())))) {
    group.stride = guess;
    group.is_likely = true;
  }
  return group;
}

// How far apart its fields may lie.
int64_t window_bytes(const AccessGroup& group) {
  if (group.element->isVectorTy()) return group.element_bytes;
  if (group.stride && !(group.stride == 0 && group.is_likely))
    return std::max(*group.stride, group.element_bytes);
  return std::min(max_run_bytes, max_record_fields * group.element_bytes);
}

bool can_join(const AccessGroup& group, const AccessGroup& single) {
  const int64_t offset = single.fields.front().offset;
  const bool same_kind_of_element =
      group.element == single.element ||
      (group.element_bytes == single.element_bytes && !single.element->isVectorTy() &&
       CastInst::isBitCastable(group.element, single.element));
  if (group.stores != single.stores || group.address.base != single.address.base || !same_kind_of_element)
    return false;
  const int64_t extent =
      std::max(offset, group.fields.back().offset) - std::min(offset, group.fields.front().offset);
  return extent < window_bytes(group) && extent % group.element_bytes == 0 &&
         (offset - group.fields.front().offset) % group.element_bytes == 0 &&
         none_of(group.fields, [&](const Field& field) { return field.offset == offset; });
}

// A group that may still grow, with the stores that a load would have to pass to join it.
struct OpenGroup {
  AccessGroup* group;
  SmallVector<Instruction*> later_stores;

  bool admits(const AccessGroup& single) const {
    return can_join(*group, single) &&
           none_of(later_stores, [&](Instruction* store) { return may_overlap(*single.anchor, *store); });
  }

  // Notes an access of another group. False if this one must end before it.
  bool pass(Instruction& access) {
    if (group->stores)
      return none_of(group->fields, [&](const Field& field) { return may_overlap(*field.access, access); });
    if (isa<StoreInst>(access)) later_stores.push_back(&access);
    return later_stores.size() <= max_open_groups;
  }
};

// The earlier stores of the group now come after the loads that are open, too.
void sink(AccessGroup& stores, Instruction& last, MutableArrayRef<OpenGroup> open) {
  stores.anchor = &last;
  for (OpenGroup& loads : open)
    for (const Field& field : stores.fields)
      if (!loads.group->stores && !is_contained(loads.later_stores, field.access))
        loads.later_stores.push_back(field.access);
}

void find_pattern(AccessGroup& group, const Shapes& shapes, const Shapes& likely, const Tile& tile) {
  const Address& address = group.address;
  if (group.stores || group.stride || group.element->isVectorTy() || tile.partial || !address.index() ||
      shapes[address.root].lane != 0 || shapes[address.base].lane)
    return;
  const LanePattern pattern = lane_pattern(address.index(), tile.width, likely);
  const int64_t reach = 2 * int64_t{tile.width} * group.element_bytes;
  const auto is_near = [&](int64_t distance) {
    return distance > -reach && distance < reach && std::abs(distance * address.scale()) < reach &&
           distance * address.scale() % group.element_bytes == 0;
  };
  if (all_of(pattern, is_near)) group.pattern = pattern;
}

// A transposing kernel moves along its rows in the dimension in which memory is consecutive.
void spread_over_rows(AccessGroup& group, const Shapes& shapes, const Tile& tile) {
  if (tile.rows == 1 || group.stride || !group.pattern.empty() || group.fields.size() != 1) return;
  if (shapes[group.address.base].row != group.element_bytes ||
      tile.rows * group.element_bytes > window_bytes(group))
    return;
  group.spans_rows = true;
  const Field first = group.fields.front();
  for (unsigned row = 1; row < tile.rows; ++row)
    group.fields.push_back({first.access, first.offset + row * group.element_bytes, row});
}

// The processor's own prefetcher follows only a few streams, not far ahead, and hardly those of masked loads.
// Returns the number of streams, if they are too many.
size_t plan_prefetches(std::deque<AccessGroup>& groups, const Flow& flow, const Tile& tile) {
  constexpr size_t few_streams = 16;
  constexpr int64_t lead_of_few = 2048;
  constexpr int64_t lead_of_many = 256;
  SmallVector<AccessGroup*> streams;
  for (AccessGroup& group : groups) {
    if (group.stride != group.element_bytes || !group.address.index() ||
        group.address.base->getType()->getPointerAddressSpace() != global_space)
      continue;
    const Loop* loop = flow.loops().getLoopFor(group.anchor->getParent());
    if (!loop) streams.push_back(&group);
    // As down a column: a short piece of each of many rows.
    if (!loop || group.stores || tile.partial) continue;
    const auto advance = advance_in(*loop, group.address.index());
    if (advance ? advance->adds_run_time_distance || std::abs(advance->constant) * group.address.scale() >
                                                         2 * tile.span() * group.element_bytes
                : !group.is_likely)
      group.prefetch_lead = tile.span() * group.element_bytes;
  }
  // Neighbours in a row share their lines.
  DenseSet<std::pair<const Value*, int64_t>> lines;
  erase_if(streams, [&](const AccessGroup* group) {
    return !lines
                .insert({group->address.base,
                         divideFloorSigned(group->address.displacement + lead_of_many / 2, lead_of_many)})
                .second;
  });
  const bool are_many = streams.size() > few_streams;
  // Each round of a loop around barriers stores to new rows.
  const bool repeats = flow.function().hasFnAttribute(repeats_attribute);
  for (AccessGroup* group : streams)
    if (are_many || repeats || !group->stores) group->prefetch_lead = are_many ? lead_of_many : lead_of_few;
  return are_many ? streams.size() : 0;
}

}  // namespace

AccessKind AccessGroup::kind() const {
  if (!stride) return pattern.empty() ? irregular_kind() : AccessKind::shuffled;
  if (stride == 0) return AccessKind::uniform;
  return std::abs(*stride) == element_bytes ? AccessKind::consecutive : AccessKind::interleaved;
}

AccessKind AccessGroup::irregular_kind() const {
  if (element->isVectorTy()) return AccessKind::transposed;
  const bool writes_gaps = stores && length() != fields.size();
  return fields.size() > 1 && !writes_gaps ? AccessKind::transposed : AccessKind::scattered;
}

AccessGroups::AccessGroups(const Flow& flow, const Shapes& shapes, const Tile& tile,
                           ArrayRef<Stride> parameters) {
  const Shapes likely = Shapes::likely(flow, tile, parameters);
  for (BasicBlock* block : flow.blocks()) add_block(*block, shapes, likely);
  for (AccessGroup& group : groups_) {
    find_pattern(group, shapes, likely, tile);
    spread_over_rows(group, shapes, tile);
    for (const Loop* loop = flow.loops().getLoopFor(group.anchor->getParent()); loop;
         loop = loop->getParentLoop())
      group.in_splitting_loop |= shapes.divergence().splits(loop);
  }
  if (tile.rows == 1) crowded_streams_ = plan_prefetches(groups_, flow, tile);
}

// Loads move up to the first of their group and stores down to the last, never past an access
// that they may overlap.
void AccessGroups::add_block(BasicBlock& block, const Shapes& shapes, const Shapes& likely) {
  SmallVector<OpenGroup> open;
  for (Instruction& access : block) {
    if (!access.mayReadOrWriteMemory()) continue;
    if (!isa<LoadInst, StoreInst>(access) || is_per_item(access) || accesses_odd_width(access)) {
      open.clear();
      continue;
    }
    AccessGroup single = start_group(access, shapes, likely);
    const auto* found = find_if(open, [&](const OpenGroup& candidate) { return candidate.admits(single); });
    const bool joins = found != open.end();
    AccessGroup* group = joins ? found->group : &groups_.emplace_back(single);
    group_of_[&access] = group;
    erase_if(open, [&](OpenGroup& other) { return other.group != group && !other.pass(access); });
    if (joins) {
      const Field field = single.fields.front();
      group->fields.insert(std::ranges::upper_bound(group->fields, field.offset, {}, &Field::offset), field);
      if (group->stores) sink(*group, access, open);
    } else if (window_bytes(*group) > group->element_bytes) {
      if (open.size() == max_open_groups) open.erase(open.begin());
      open.push_back({group});
    }
  }
}

}  // namespace tandem::compiler
